"""Names for the values of a report. The modules that define those values come before this package."""

from agent.text.messages import translatable

VERDICTS = {
    "supported": translatable("Supported"),
    "refuted": translatable("Refuted"),
    "disputed": translatable("Disputed"),
    "unsupported": translatable("No evidence found"),
    "not checked": translatable("Not checked"),
}
STORED = (
    translatable("attached file"),
    translatable("unknown site"),
    translatable("sheet “{title}”"),
    translatable("slide {title}"),
)
"""Written in English by report.py, passage.py and sections.py, and shown through `translate_stored`."""
