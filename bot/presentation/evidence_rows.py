"""How a row of evidence describes itself, in plain text."""

from agent.report import ATTACHED, Evidence, Report
from agent.text import ends_sentence
from agent.text.library_files import LIBRARY, library_file_name
from agent.text.messages import translatable, translate, translate_stored
from bot.presentation.links import file_name, is_on_no_page, source_name
from bot.presentation.text import one_line

# The label of a row that is about the subject but is no proof of the answer.
BACKGROUND = translatable("context")
_STANCES = {"supports": translatable("supports"), "contradicts": translatable("contradicts")}
_SOURCE_TYPES = {
    "official": translatable("official"),
    "academic": translatable("academic"),
    "news": translatable("news"),
    "community": translatable("community"),
    "vendor": translatable("vendor"),
    "other": translatable("other"),
}
_KINDS = {
    "data": translatable("data, not a quote"),
    "derived": translatable("derived, not a quote"),
    "seen": translatable("seen in an image, not a quote"),
}


def row_source(row: Evidence) -> str:
    if is_on_no_page(row):
        return translate("calculation")
    if LIBRARY in row.labels:
        return translate("team library: {name}", name=one_line(library_file_name(row.url), 120))
    if ATTACHED in row.labels:
        return one_line(row.title, 60) if "/archives/" in row.url else translate("file {name}", name=file_name(row.url))
    return source_name(row.url) or one_line(row.title, 60) or translate("unnamed source")


def row_title(row: Evidence, limit: int = 200) -> str:
    return "" if is_on_no_page(row) else one_line(row.title, limit)


def row_facts(row: Evidence) -> list[str]:
    """When, of which type and by whom."""
    if is_on_no_page(row):
        return [translate("from the quotes cited with it")]
    when = row_date(row)
    is_own_file = ATTACHED in row.labels or (row.source_type == "other" and not row.url.startswith("http"))
    facts = [when] if is_own_file else [when, source_type(row)]
    if place := place_in_source(row):
        facts.append(place)
    if names := [name for author in row.authors if (name := one_line(author, 40))]:
        authors = translate("{first} and {last}", first=names[0], last=names[1]) if len(names) == 2 else names[0]
        facts.append(
            translate("by {authors}", authors=authors)
            if len(names) <= 2
            else translate("by {authors} et al.", authors=authors)
        )
    return facts


def row_date(row: Evidence) -> str:
    if row.kind == "data" and row.retrieved_at:
        return translate("retrieved {moment}", moment=f"{row.retrieved_at:%Y-%m-%d %H:%M %Z}".strip())
    if row.modified and not row.published:
        return translate("file last changed {day}", day=row.modified.isoformat())
    return row.published.isoformat() if row.published else translate("undated")


def place_in_source(row: Evidence) -> str:
    return (
        translate("page {page_number}", page_number=row.page_number) if row.page_number else translate_stored(row.place)
    )


def heading_needed(row: Evidence) -> str:
    """A line such as "$27" says little without the heading above it."""
    heading = one_line(row.heading.rpartition(" › ")[2])
    return "" if ends_sentence(row.quote) or heading in row.quote else heading


def row_caveats(report: Report, number: int) -> list[str]:
    """What a reader should know before counting this row as one more witness."""
    row = report.evidence[number - 1]
    caveats: list[str] = []
    # Where nothing contradicts, "supports" on every row would only be noise.
    if BACKGROUND not in row.labels and any(other.stance == "contradicts" for other in report.evidence):
        caveats.append(stance(row))
    if kind := row_kind(row):
        caveats.append(kind)
    for earlier, other in enumerate(report.evidence[: number - 1], 1):
        if other.origin == row.origin and "derived" not in (row.kind, other.kind):
            if other.url != row.url:
                caveats.append(translate("same origin as [{earlier}]", earlier=earlier))
            else:
                caveats.append(
                    translate("same file as [{earlier}]", earlier=earlier)
                    if row.page_number
                    else translate("same page as [{earlier}]", earlier=earlier)
                )
            break
    return caveats + row_labels(row)


def row_kind(row: Evidence) -> str:
    """Empty for a quote."""
    return translate(_KINDS[row.kind]) if row.kind in _KINDS else ""


def row_labels(row: Evidence) -> list[str]:
    labels = [label for label in dict.fromkeys(row.labels) if label != LIBRARY]  # `row_source` says that
    return [label for raw in labels[:5] if (label := one_line(translate_stored(raw), 40))]


def row_reliability(row: Evidence) -> str:
    if is_on_no_page(row):
        return ""
    reason = one_line(translate_stored(row.reliability_reason), 120)
    return translate("reliability {reliability:.1f}", reliability=row.reliability) + (f": {reason}" if reason else "")


def source_type(row: Evidence) -> str:
    return translate(_SOURCE_TYPES[row.source_type])


def stance(row: Evidence) -> str:
    return translate(_STANCES[row.stance])
