"""The sources that a text credits: wire credits, "according to", "said in a statement"."""

import re

from agent.text import is_month_or_day

_NAME = r"(?:[Tt]he )?(?P<name>[A-Z][\w&.'’-]{0,40}+(?: (?:of |for |and )?[A-Z][\w&'’-]{0,40}+){0,4})"
_DOCUMENT = r"(?:report|study|survey|statement|press release|news release|blog post|post|filing|analysis|story|article)"
_CITATIONS = [
    re.compile(pattern)
    for pattern in (
        rf"\b[Aa]ccording to (?:(?:an? |the )?(?:new |recent )?(?:{_DOCUMENT}|data|figures) (?:by|from|in) |an? )?"
        + _NAME,
        rf"\b(?:[Rr]eported|[Pp]ublished|[Ss]potted|[Oo]btained) (?:first |earlier )?(?:by|in) {_NAME}",
        rf"{_NAME} (?:first |has |had )?(?:reported|reports)\b",
        rf"{_NAME} (?:said|wrote|announced) in (?:an?|its) (?:\w+ )?{_DOCUMENT}",
        rf"\b(?:told|[Cc]iting|[Ss]ource:|[Vv]ia:) {_NAME}",
        r"据(?P<name>[\w]{2,12}?)(?:\d+月)?(?:\d+日)?(?:报道|消息)",
    )
]
_CREDITS = [
    re.compile(pattern, re.MULTILINE)
    for pattern in (
        r"^[^\n()]{0,50}\((?P<name>[A-Za-z][A-Za-z ]{1,25})\) ?[-–—−]",
        rf"\b(?:[Oo]riginally|[Ff]irst) (?:appeared|published) (?:on|in|by|at) {_NAME}",
        rf"\b(?:[Rr]epublished|[Rr]eprinted) (?:with permission )?from {_NAME}",
        rf"^(?:Source|Via): {_NAME}",
        r"(?:来源|转自|转载自)[:：] ?(?P<name>\w{2,12})",
        r"^(?P<name>新华社|中新网|中新社|人民网)\w{0,8}\d+日电",
    )
]
_NOT_SOURCES = re.compile(
    r"(?:it|he|she|they|we|i|this|that|the|a|an|police|officials?|authorities|local|media|news|some|other|\w+day"
    r"|外媒|媒体|网络)",
    re.I,
)


def cited_sources(text: str) -> set[str]:
    """The names to which a passage attributes what it says."""
    return _names(_CITATIONS, text)


def credited_sources(page_text: str) -> set[str]:
    """The names from which a whole page says that it came."""
    return _names(_CREDITS, f"{page_text[:600]}\n{page_text[-500:]}")


def _names(patterns: list[re.Pattern[str]], text: str) -> set[str]:
    found = (match["name"] for pattern in patterns for match in pattern.finditer(text))
    names = {re.sub(r"^The |['’]s\b.*|(?<=[a-z]{2})\. .*|\.$", "", name) for name in found}
    names = {name for name in names if len(name) > 1 and not is_month_or_day(name, "en")}
    return {name for name in names if not _NOT_SOURCES.fullmatch(name)}
