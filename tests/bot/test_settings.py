import logging
import re
from datetime import date
from pathlib import Path

import pytest
import structlog

from bot.inputs import InputError, parse_date
from bot.logs import configure_logging
from bot.settings import Settings, SettingsError, load_settings, variable_names
from docs import remake_settings

ROOT = Path(__file__).parents[2]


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


def test_the_environment_wins_and_a_misspelling_is_pointed_out(env_file, monkeypatch, capsys):
    env_file.write_text("FOOTNOTE_HOST_RATE=3\nFOOTNOTE_SERCH=brave\n")
    monkeypatch.setenv("FOOTNOTE_HOST_RATE", "5")
    assert load_settings().host_rate == 5
    assert "Did you mean FOOTNOTE_SEARCH?" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("# tokens\n\nxoxb-pasted-alone\n", "Line 3"),
        ("FOOTNOTE_SEARCH=searxng", "FOOTNOTE_SEARXNG_URL"),
        ("ANTHROPIC_BASE_URL=localhost:11434", "ANTHROPIC_BASE_URL is not valid: it must begin with http"),
        ("FOOTNOTE_OPENAI_MODEL=small", "OPENAI_API_KEY"),
    ],
)
def test_a_wrong_setting_is_named(env_file, text, told):
    env_file.write_text(text)
    with pytest.raises(SettingsError, match=told) as raised:
        load_settings()
    assert "xoxb-pasted" not in str(raised.value)


def test_the_example_file_and_the_docs_match_the_settings(env_file):
    example = (ROOT / ".env.example").read_text()
    assert set(re.findall(r"^(?:# )?([A-Z_]+)=", example, re.MULTILINE)) <= set(variable_names().values())
    env_file.write_text(example)
    assert load_settings() == Settings()
    assert remake_settings.PAGE.read_text() == remake_settings.page(), "run: python -m docs.remake_settings"


def test_no_secret_reaches_a_log(capsys):
    handlers, level = logging.root.handlers[:], logging.root.level
    configure_logging(Settings(brave_api_key="brave-key-1", database_url="postgresql://u:hunter22@db/x"))
    try:
        structlog.get_logger().error("failed", header="brave-key-1", exc_info=ValueError("no entry for hunter22"))
        logging.getLogger("library").warning("sent %s", "xoxb-12-ab")
    finally:
        logging.root.handlers[:] = handlers
        logging.root.setLevel(level)
    logged = capsys.readouterr().err
    assert logged.count("[secret]") == 3 and not re.search("brave-key|hunter22|xoxb", logged)


@pytest.mark.parametrize(
    "text",
    [
        "2026-03-04",
        " 2026/3/4",
        "4 March 2026",
        "Mar 4th, 2026",
        "4.3.2026",
        "2026年3月4日",
        "2026-03-04T23:00Z",
        "20260304",
    ],
)
def test_dates_as_people_spell_them(text):
    assert parse_date(text) == date(2026, 3, 4)


@pytest.mark.parametrize("text", ["03/04/2026", "March 2026", "soon", "2026-13-45"])
def test_unclear_dates_are_refused(text):
    with pytest.raises(InputError, match=text):
        parse_date(text)
