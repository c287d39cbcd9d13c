"""Names for the values of a report. The modules that define those values come before this package."""

from agent.text.messages import translatable, translate

VERDICTS = {
    "supported": translatable("Supported"),
    "refuted": translatable("Refuted"),
    "disputed": translatable("Disputed"),
    "unsupported": translatable("No evidence found"),
    "not checked": translatable("Not checked"),
}
FINDINGS = {
    "contradicted": translatable("Contradicted"),
    "not_on_page": translatable("Not on the page"),
    "partly": translatable("Partly holds"),
    "unreadable": translatable("Source unreadable"),
    "uncited": translatable("No source cited"),
    None: translatable("Not checked"),
    "holds": translatable("Holds"),
}
"""An audit's, in the order in which they are shown."""
STORED = (
    translatable("attached file"),
    translatable("unknown site"),
    translatable("sheet “{title}”"),
    translatable("slide {title}"),
)
"""Written in English by report.py, passage.py and sections.py, and shown through `translate_stored`."""
WITHOUT_MODEL = {
    "budget_spent": translatable("The budget is spent"),
    "cost_limit": translatable("The cost limit of a run was reached"),
    "unavailable": translatable("The model was unavailable"),
    "refused": translatable("The model declined"),
    "malformed": translatable("The model's replies could not be used"),
}


def yes_or_no(value: str) -> str:
    """Code compares these two in English. Any other value is a page's or a model's, and stays as it is."""
    return {"Yes": translate("Yes"), "No": translate("No")}.get(value, value)
