import logging
import re
from pathlib import Path

import pytest
import structlog
from hypothesis import given
from hypothesis import strategies as st
from pydantic import SecretStr

from agent import ResearchOptions
from bot.server.logs import configure_logging
from bot.settings import Settings, SettingsError, load_settings, lookalikes, variable_names
from bot.settings.env_file import EnvFileError, parse_env
from bot.settings.values import plain_number
from docs import remake_settings

ROOT = Path(__file__).parents[3]


@pytest.fixture
def env_file(tmp_path, monkeypatch):
    monkeypatch.setenv("FOOTNOTE_ENV_FILE", str(tmp_path / ".env"))
    return tmp_path / ".env"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_is_read_as_people_save_it(env_file, encoding):
    text = "SLACK_BOT_TOKEN = “xoxb-1”  \r\nexport footnote_search=DDGS, tavily # two\r\nANTHROPIC_API_KEY=\r\n"
    env_file.write_bytes(text.encode(encoding))
    settings = load_settings()
    assert (settings.slack_bot_token.get_secret_value(), settings.search) == ("xoxb-1", ["ddgs", "tavily"])
    assert settings.anthropic_api_key is None


def test_the_environment_wins_unless_it_is_empty(env_file, monkeypatch):
    env_file.write_text("FOOTNOTE_HOST_RATE=3\nFOOTNOTE_CHANNELS=C012AB3CD\n")
    monkeypatch.setenv("FOOTNOTE_HOST_RATE", "5")
    monkeypatch.setenv("FOOTNOTE_CHANNELS", '""')
    assert (load_settings().host_rate, load_settings().channels) == (5, ["C012AB3CD"])


@pytest.mark.parametrize("in_file", [True, False])
@pytest.mark.parametrize(
    ("name", "value", "told"),
    [
        ("MONTHLY_BUDGET", "20", "Did you mean FOOTNOTE_MONTHLY_BUDGET?"),
        ("montly_budget", "$20", "Did you mean FOOTNOTE_MONTHLY_BUDGET?"),
        ("FOOTNOTES_MONTHLY_BUDGET", "20", "Did you mean FOOTNOTE_MONTHLY_BUDGET?"),
        ("FOOTNOTE_BUDGET", "20", "Did you mean FOOTNOTE_MONTHLY_BUDGET?"),
        ("FOOTNOTE_SERCH", "brave", "Did you mean FOOTNOTE_SEARCH?"),
        ("FOOTNOTE_ANTHROPIC_API_KEY", "sk-1", "Did you mean ANTHROPIC_API_KEY?"),
        ("FOOTNOTE_WHAT_WE_MAY_PAY", "20", "FOOTNOTE_WHAT_WE_MAY_PAY is not a setting"),
        ("RETENTION_DAYS", "7", "Did you mean FOOTNOTE_RETENTION_DAYS?"),
        ("CHANNELS", "C012AB3CD", "Did you mean FOOTNOTE_CHANNELS?"),
        ("FOOTNOTE_MONTHLY_BUDGET", "1.000", "1.000 is ambiguous; write 1000 or 1."),
        ("FOOTNOTE_CHANNEL_DAILY_USD", "$2,500", "write 2500 or 2.5."),
        ("FOOTNOTE_QUEUE_SIZE", "1.000", "ambiguous"),
        ("FOOTNOTE_MONTHLY_BUDGET", "€20", "FOOTNOTE_MONTHLY_BUDGET is not valid"),
        ("FOOTNOTE_DATA_DIR", "$NOT_SET_ANYWHERE/footnote", "it holds $NOT_SET_ANYWHERE, which is not set"),
        ("FOOTNOTE_DATA_DIR", "~footnote-data", "no home folder"),
        ("FOOTNOTE_CHANNELS", " #general", "'#general' is not a channel ID"),
        ("FOOTNOTE_CHANNELS", " # general", "is not a channel ID"),
        ("FOOTNOTE_CHANNELS", "C012AB3CD, #random", "'#random' is not a channel ID"),
        ("FOOTNOTE_CHANNELS", "community", "'community' is not a channel ID"),
        ("FOOTNOTE_CHANNELS", "U012AB3CD", "is not a channel ID"),
        ("FOOTNOTE_CHANNELS", ",", "names no channel"),
        ("FOOTNOTE_ADMINS", "@ursula", "'@ursula' is not a member ID"),
        ("FOOTNOTE_ADMINS", "U01", "is not a member ID"),
    ],
)
def test_what_would_be_misread_is_refused(env_file, monkeypatch, in_file, name, value, told):
    env_file.write_text(f"{name}={value}\n" if in_file else "")
    if not in_file:
        monkeypatch.setenv(name, value)
    with pytest.raises(SettingsError, match=re.escape(told)):
        load_settings()


def test_other_programs_variables_stop_nothing(tmp_path, monkeypatch, capsys):
    theirs = {"MODEL": "x", "LOG_LEVEL": "trace", "DATABASE_URL": "mysql://db/shop", "CHANNELS": "conda-forge"}
    theirs |= {
        "BROWSER": "firefox",
        "AWS_MONTHLY_BUDGET": "9",
        "FOOTNOTE_SERVICE_HOST": "x",
        "FOOTNOTE_PORT": "tcp://x",
    }
    theirs |= {"RETENTION_DAYS": "3", "FOOTNOTE_RETENTION_DAYS": ""}
    for name, value in theirs.items():
        monkeypatch.setenv(name, value)
    monkeypatch.delenv("FOOTNOTE_ENV_FILE")
    monkeypatch.chdir(tmp_path)
    assert load_settings() == Settings() and capsys.readouterr().err == ""
    assert "FOOTNOTE_DATABASE_URL" in [each.meant for each in lookalikes()]

    Path(".env").write_text("DATA_DIR=/srv/shop\nSECRET_KEY=django\n")
    Path(".env").chmod(0o644)
    assert load_settings() == Settings() and mode(Path(".env")) == 0o644
    assert capsys.readouterr().err == ".env: DATA_DIR is not a setting. Did you mean FOOTNOTE_DATA_DIR?\n"


@pytest.mark.parametrize(
    ("line", "field", "meant"),
    [
        ("FOOTNOTE_MONTHLY_BUDGET=$20 # for now", "monthly_budget", 20),
        ("FOOTNOTE_MONTHLY_BUDGET=1.000,50 USD", "monthly_budget", 1000.5),
        ("FOOTNOTE_MONTHLY_BUDGET=12,5", "monthly_budget", 12.5),
        ("FOOTNOTE_PRICE_CACHE_READ=0.125", "price_cache_read", 0.125),
        ("FOOTNOTE_QUEUE_SIZE=10 000", "queue_size", 10000),
        ("FOOTNOTE_DATA_DIR=$HOME/footnote", "data_dir", Path("/home/ada/footnote")),
        ("FOOTNOTE_DATA_DIR=/srv/$$1", "data_dir", Path("/srv/$1")),
        ("FOOTNOTE_BROWSER_PATH='${HOME}/bin/chrome'", "browser_path", "/home/ada/bin/chrome"),
        ("FOOTNOTE_ANSWER_MODEL=~/reader", "answer_model", "/home/ada/reader"),
        ("FOOTNOTE_DATABASE_URL=sqlite:///$HOME/f.db", "database_url", "sqlite:////home/ada/f.db"),
        ("FOOTNOTE_DATABASE_URL=postgres://u:pa$$HOME@db/f", "database_url", "postgres://u:pa$$HOME@db/f"),
        ("SLACK_SIGNING_SECRET=$HOME", "slack_signing_secret", SecretStr("$HOME")),
        ("FOOTNOTE_CHANNELS=c012ab3cd DM # ours", "channels", ["C012AB3CD", "dm"]),
        ("FOOTNOTE_CHANNELS=https://acme.slack.com/archives/C012AB3CD", "channels", ["C012AB3CD"]),
        ("FOOTNOTE_ADMINS=<@U012AB3CD>;WABCDEFGH", "admins", ["U012AB3CD", "WABCDEFGH"]),
    ],
)
def test_values_as_people_type_them(env_file, monkeypatch, line, field, meant):
    monkeypatch.setenv("HOME", "/home/ada")
    env_file.write_text(line)
    assert getattr(load_settings(), field) == meant


@given(st.integers(0, 10**9), st.sampled_from([",.", ".,", " ,", "'."]), st.sampled_from(["", "5", "25"]))
def test_a_number_is_read_right_or_called_ambiguous(whole, marks, decimals):
    typed = f"{whole:,}".replace(",", marks[0]) + (marks[1] + decimals if decimals else "")
    if 1000 <= whole < 10**6 and marks[0] in ".," and not decimals:
        with pytest.raises(ValueError, match=f"write {whole} or"):
            plain_number(typed)
    else:
        assert float(plain_number(typed)) == float(f"{whole}.{decimals}")


@given(st.binary() | st.text("AB_= #'\"\\$\n\r\ufeff").map(str.encode))
def test_any_file_gives_clean_values_or_a_named_error(data):
    try:
        values = parse_env(data, "it")
    except EnvFileError as error:
        assert re.match(r"Line \d+ of it|it is not text", str(error))
    else:
        assert all(value.encode().decode() == value.strip() for value in values.values())


def test_research_options_refuse_keywords_that_they_would_ignore():
    with pytest.raises(ValueError, match=r"no option serch. Did you mean search\?"):
        ResearchOptions(serch=["brave"])
    with pytest.raises(ValueError, match="no option monthly_budget") as raised:
        ResearchOptions(monthly_budget=0, anthropic_api_key="sk-hidden")
    assert "sk-hidden" not in str(raised.value)
    assert ResearchOptions(ANTHROPIC_API_KEY="k") == ResearchOptions(anthropic_api_key="k")


def mode(path):
    return path.stat().st_mode & 0o777


@pytest.mark.parametrize("shared", [False, True])
def test_the_settings_file_and_old_data_become_private(env_file, tmp_path, shared):
    data = tmp_path / "data"
    env_file.write_text(f"FOOTNOTE_DATA_DIR={data}\n")
    ours = [env_file, data / "footnote.db-wal", data / "cache", data / "cache" / "page"]
    (data / "cache").mkdir(parents=True)
    if shared:
        (data / "www").mkdir()
    for path in [data, *ours]:
        path.touch()
        path.chmod(0o755 if path.is_dir() else 0o644)
    load_settings()
    assert [mode(path) for path in ours] == [0o600, 0o600, 0o700, 0o600]
    assert mode(data) == (0o755 if shared else 0o700)


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("# tokens\n\nxoxb-pasted-alone\n", "Line 3"),
        ("SLACK_BOT_TOKEN=xoxb-pastedFOOTNOTE_MONTHLY_BUDGET=20", "runs on into FOOTNOTE_MONTHLY_BUDGET"),
        ('SLACK_BOT_TOKEN="xoxb-pasted\nFOOTNOTE_CHANNELS=C012AB3CD"', "Line 1 .* close every quote"),
        ("# caf\udce9\nFOOTNOTE_DATA_DIR=/srv/caf\udce9", "Line 2 .* Save the file as UTF-8"),
        ("BRAVE_API_KEY=xoxb-pasted", "Did you mean FOOTNOTE_BRAVE_API_KEY"),
        ("ANTHROPIC_API_KEY=\nANTROPIC_API_KEY=xoxb-pasted", "Did you mean ANTHROPIC_API_KEY"),
        ("MAX_BUDGET=20", "Did you mean FOOTNOTE_MONTHLY_BUDGET"),
        ("FOOTNOTE_SEARCH=searxng", "FOOTNOTE_SEARXNG_URL"),
        ("ANTHROPIC_BASE_URL=localhost:11434", "ANTHROPIC_BASE_URL is not valid: it must begin with http"),
        ("FOOTNOTE_OPENAI_MODEL=small", "OPENAI_API_KEY"),
    ],
)
def test_a_wrong_setting_is_named(env_file, text, told):
    env_file.write_text(text, errors="surrogateescape")
    with pytest.raises(SettingsError, match=told) as raised:
        load_settings()
    assert "xoxb-pasted" not in str(raised.value)


def test_the_example_file_and_the_docs_match_the_settings(env_file):
    example = (ROOT / ".env.example").read_text()
    assert set(re.findall(r"^(?:# )?([A-Z_]+)=", example, re.MULTILINE)) <= set(variable_names().values())
    env_file.write_text(example)
    assert load_settings() == Settings()
    assert remake_settings.PAGE.read_text() == remake_settings.page(), "run: python -m docs.remake_settings"


@pytest.mark.parametrize("password", ["hunter22", "p@hunter/22#?", 'hün"ter\\22', "hunter%4022"])
def test_no_secret_reaches_a_log(capsys, password):
    handlers, level = logging.root.handlers[:], logging.root.level
    configure_logging(Settings(brave_api_key="brave-key-1", database_url=f"postgresql://u:{password}@db/x"))
    try:
        structlog.get_logger().error("failed", header="brave-key-1", cause=f"no entry for {password}")
        logging.getLogger("library").warning("sent %s", "xoxb-12-ab")
    finally:
        logging.root.handlers[:] = handlers
        logging.root.setLevel(level)
    logged = capsys.readouterr().err
    assert logged.count("[secret]") == 3 and not re.search("brave-key|ter.{0,3}22|xoxb", logged)
