"""What an operator gives Footnote: settings, batch files and dates."""

from benchmarks.parser_cases import Case, repeated, runs
from bot.cli.inputs import InputError, parse_date, parse_rows
from bot.policy.options import PolicyOptions
from bot.settings import Settings, variable_names
from bot.settings.env_file import EnvFileError, parse_env
from bot.settings.names import Names
from bot.settings.values import expanded_path, plain_number

NAMES = Names(list(variable_names().values()), {"FOOTNOTE_MONTHLY_BUDGET": str.isdigit})

CASES = [
    Case(
        "batch file",
        lambda text: parse_rows(text.encode(), "file"),
        20_000,
        {
            "ordinary": repeated('{"id": {n}, "question": "Who founded Figma?"}\n'),
            **runs("[", "1", "x\n"),
            **runs(" ", ",", "} ", "“", before='{"question": "a"', after="x}"),
        },
        refusals=(InputError,),
    ),
    Case("date", parse_date, 20, runs("1", " ", "1-", "年", "March ", after="x"), refusals=(InputError,)),
    Case(
        "settings file",
        lambda text: parse_env(text.encode(), "file"),
        2000,
        {
            "ordinary": repeated("FOOTNOTE_NAME_{n}=value # why\n"),
            **runs(" ", " \t", "FOOTNOTE_", "\\", '"', before="A=b", after="c"),
            **runs("\n", "# note\n", 'A="\n'),
        },
        refusals=(EnvFileError,),
    ),
    Case(
        "setting's name",
        lambda name: list(NAMES.misnamed({name: "1"}, set(), ours=True)),
        200,
        {**runs("A", "_", "_PORT_1"), **runs("BUDGET_", before="FOOTNOTE_")},
    ),
    Case("setting's number", lambda text: plain_number(text, True), 4, runs("1", ",000", " "), refusals=(ValueError,)),
    Case(
        "setting's path",
        lambda text: expanded_path(text, {"A": "a"}),
        200,
        runs("$A/", "${", "$", "~"),
        refusals=(ValueError,),
    ),
    Case(
        "channel list",
        lambda text: PolicyOptions(channels=text),
        200,
        {"ordinary": repeated("C0{n},"), **runs("C", " ", ",", "<#a|", "https://a.", after="!")},
        refusals=(ValueError,),
    ),
    Case(
        "passwords",
        lambda text: Settings(database_url=text).secrets(),
        200,
        runs("@", ":", "://", "password=", "%4", before="postgresql://u:", after="@db"),
    ),
]
