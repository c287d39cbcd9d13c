"""Action ids of the controls on progress and answers. A button's value is the run's id."""

from typing import Literal, cast

from agent.text.messages import translatable

STOP = "stop"
ALL_EVIDENCE = "all_evidence"
CONTINUE = "continue"
RESEARCH = "research_now"
WAIT = "wait_for_budget"
WATCH_ANSWER = "watch_answer"
ALLOW_SEARCH = "allow_search"
DECLINE_SEARCH = "decline_search"
THUMBS_UP = "thumbs_up"
THUMBS_DOWN = "thumbs_down"
MENU = "answer_menu"
EXPORT = "export_menu"

MenuChoice = Literal[
    "dig_deeper", "trace", "copy", "export_html", "export_docx", "export_xlsx", "export_md", "export_csv", "export_bib"
]
MENU_LABELS: dict[MenuChoice, str] = {
    "dig_deeper": translatable("Dig deeper"),
    "trace": translatable("How this was researched"),
    "copy": translatable("Show as text to copy"),
}
EXPORT_LABELS: dict[MenuChoice, str] = {
    "export_html": translatable("Export as a web page"),
    "export_docx": translatable("Export to Word"),
    "export_xlsx": translatable("Export to Excel"),
    "export_md": translatable("Export as Markdown"),
    "export_csv": translatable("Export as CSV"),
    "export_bib": translatable("Export as BibTeX"),
}


def menu_value(choice: MenuChoice, run_id: str) -> str:
    return f"{choice}:{run_id}"


def parse_menu(value: str) -> tuple[MenuChoice, str]:
    """The choice and the run's id, from the option picked in either menu. Older answers have exports in MENU."""
    choice, _, run_id = value.partition(":")
    if choice not in MENU_LABELS | EXPORT_LABELS or not run_id:
        raise ValueError(f"{value!r} is not a choice of the answer's menu")
    return cast(MenuChoice, choice), run_id
