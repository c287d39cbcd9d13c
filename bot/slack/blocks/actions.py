"""Action ids of the controls on progress and answers. A button's value is the run's id."""

from typing import Literal, cast

STOP = "stop"
ALL_EVIDENCE = "all_evidence"
CONTINUE = "continue"
WAIT = "wait_for_budget"
WATCH_ANSWER = "watch_answer"
ALLOW_SEARCH = "allow_search"
DECLINE_SEARCH = "decline_search"
THUMBS_UP = "thumbs_up"
THUMBS_DOWN = "thumbs_down"
MENU = "answer_menu"

MenuChoice = Literal["dig_deeper", "trace", "export_html", "export_md", "export_csv"]
MENU_LABELS: dict[MenuChoice, str] = {
    "dig_deeper": "Dig deeper",
    "trace": "How this was researched",
    "export_html": "Export as a web page",
    "export_md": "Export as Markdown",
    "export_csv": "Export as CSV",
}


def menu_value(choice: MenuChoice, run_id: str) -> str:
    return f"{choice}:{run_id}"


def parse_menu(value: str) -> tuple[MenuChoice, str]:
    """The choice and the run's id, from the value of the menu's selected option."""
    choice, _, run_id = value.partition(":")
    if choice not in MENU_LABELS or not run_id:
        raise ValueError(f"{value!r} is not a choice of the answer's menu")
    return cast(MenuChoice, choice), run_id
