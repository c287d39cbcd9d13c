"""Counts of views, likes and the like. The same words also state quotas and results. All text here is folded."""

import re

from agent.digests.pages.time_words import END, START
from agent.text.money import PERIOD

_COUNTED = (
    r"(?:(?:page ?)?views?|view count|visitors?|visits|hits|reads|likes?|shares|comments?|repl(?:y|ies)|reviews?"
    r"|ratings|followers?|subscribers|downloads|upvotes?|forks|stargazers|stars|watching|sold|applicants|people found"
    r"|(?:people|users|guests|members|others|customers) (?:are )?(?:currently )?(?:online|viewing|reading|looking)"
    r"|aufrufe|besucher|kommentare?|bewertungen|antworten|vues|visiteurs|commentaires?|avis|abonnes|vistas|visitas"
    r"|visualizaciones|comentarios?|seguidores|me gusta|visualizacoes|curtidas|visualizzazioni|commenti|recensioni"
    r"|weergaven|reacties|visningar|kommentarer|wyswietlen(?:ia)?|komentarz[ey]?|zobrazeni|goruntulen?me|yorum"
    r"|просмотр(?:а|ов|ы)?|комментари[иияев]{1,2}|отзыв(?:а|ов)?|(?:次|人|条)?(?:浏览|阅读|观看|播放|评论|点赞|访问)[量数]?"
    r"|回視聴|閲覧数?|件のコメント|조회수?|댓글)"
)
_FIGURE = r"(?<![a-z\d.,$€£])\d{1,12}(?:[., ]\d{3}){0,3}(?:[.,]\d\d?)?(?: ?[km万]\b|万)?"
_COUNTER = re.compile(
    rf"(?P<first>{_FIGURE}) ?{_COUNTED}{END}"
    rf"|{START}(?:{_COUNTED}(?: today| number| count| online)?|viewed"
    r"|(?:users|people) online|online {0,3}(?=:))[:：]? ?[#(]?"
    rf"(?P<last>{_FIGURE})(?![\d%]| ?(?:gb|mb|tb|days?)\b)"
)
_TECHNICAL = re.compile(r"(?:©|copyright) ?[\d –-]{4,12}|\b(?:request|session|build|trace|ray)[ _]?id:? \S{1,100}")
_TIMED = re.compile(r"\b(?:generated|rendered|loaded|served|executed|results)\b")
_TIME_TAKEN = re.compile(r"\bin [\d.]{1,12} ?(?:ms|s|seconds)\b")
_QUOTA = re.compile(
    r"\b(?:up to|includ\w{1,3}|limit\w{0,2}|max(?:imum)?|quota|allow\w{0,4}|plan|per|bis zu|inklusive|jusqu|hasta)\b"
    rf"|{PERIOD.pattern}"
)
_CLAUSE_END = re.compile(r"[·•|;]|[,.] | [-–—] ")
_WORDS_BESIDE = 4
_SCALES = {"k": 1000, "m": 1_000_000, "万": 10_000}


def without_counters(text: str) -> str:
    text = _TIME_TAKEN.sub(" ", text) if _TIMED.search(text) else text
    return _TECHNICAL.sub(" ", _COUNTER.sub(" ", text) if re.search(r"\d", text) else text)


def counts_differ(old: str, new: str, among_prices: bool) -> bool:
    """Whether what looks like a counter is a figure of substance, and has changed."""
    for before, after in zip(_COUNTER.finditer(old), _COUNTER.finditer(new), strict=False):
        was, now = _figure(before), _figure(after)
        if was == now:
            continue
        clause = _clause(after)
        if _QUOTA.search(clause) or _is_rating(after) or (_is_round(was) and _is_round(now) and not _crept(was, now)):
            return True
        is_stated = len(re.findall(r"[^\W\d]+", clause.replace(after[0], ""))) >= _WORDS_BESIDE
        is_live = re.search(r"online|viewing|reading|looking|watching|viewed|sold", after[0])
        if not is_live and (is_stated or (among_prices and "review" not in after[0])) and not _crept(was, now):
            return True
    return False


def states_quota(text: str) -> bool:
    return any(_is_round(_figure(found)) for found in _COUNTER.finditer(text))


def _figure(found: re.Match[str]) -> float:
    text = (found["first"] or found["last"]).replace(" ", "")
    digits = re.sub(r"[.,](?=\d{3})", "", text.rstrip("km万")).replace(",", ".")
    return float(digits) * _SCALES.get(text[-1], 1)


def _clause(found: re.Match[str]) -> str:
    before, after = found.string[max(0, found.start() - 200) : found.start()], found.string[found.end() :][:200]
    return _CLAUSE_END.split(before)[-1] + found[0] + _CLAUSE_END.split(after)[0]


def _is_rating(found: re.Match[str]) -> bool:
    return "stars" in found[0] and _figure(found) <= 5


def _is_round(figure: float) -> bool:
    return figure >= 50 and bool(re.fullmatch(r"(?:[1-9]|[127]5)0+", f"{figure:.0f}"))


def _crept(was: float, now: float) -> bool:
    return was < now <= was * 1.1 and now % 50 != 0
