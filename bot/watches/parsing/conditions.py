"""Finds "tell me if the price falls below $60" in a request."""

import re

from agent.digests.figures.condition import Condition, Test
from agent.digests.figures.measures import Dimension, Measure, measures_in
from agent.evidence.lookups.lookup import ASKS_PRICE
from agent.text import addresses_in, normalized, terms
from agent.text.messages import translate
from bot.watches.errors import WatchError
from bot.watches.parsing.phrases import runs_in, with_names_hidden

LONGEST_FIGURE = 120

_WHEN = r"(?:only )?(?:if|when(?:ever)?|once(?! an?\b| per\b| every\b)|as soon as|in case|should)"
_TELL = (
    r"(?:(?:tell|alert|notify|ping|warn|message|msg|dm|text|email|poke|inform|update)(?: me| us)?"
    r"|let (?:me|us) know|lmk|shout|holler|yell|flag(?: it)?|i(?: want|'d like| need) to know"
    r"|(?:give|send) (?:me|us) an? (?:heads[ -]up|alert|shout|ping))"
)
_LEAD = r"(?:\b(?:and|but|then|only|just|please|pls|(?:can|could) you) ){0,4}"
_ASKS = re.compile(rf"{_LEAD}\b{_TELL},? (?:please |pls |asap )?{_WHEN}\b", re.I)
_BARE = re.compile(rf"{_LEAD}\b{_WHEN}\b", re.I)
_FOR = re.compile(r"\bfor\b(?: an?\b| any\b)?", re.I)
_FALLS = (
    r"(?:falls?|fell|fallen|drops?|dropped|dips?|sinks?|declines?|decreases?|(?:go(?:es)?|comes?) down|gets? cheaper"
)
_FALLS += r"|lowers?|cuts?|reduces?|(?:is|gets?) (?:lowered|cut|reduced|discounted))"
_RISES = r"(?:rises?|raises?|rose|risen|climbs?|jumps?|grows?|increases?|go(?:es)? up|gets? (?:more expensive|pricier)"
_RISES += r"|hikes?|(?:is|gets?) raised)"
_CHANGES = r"(?:changes?|changed|moves?|swings?|shifts?|differs?|is different|go(?:es)? up or down)"
_COMPARATORS: dict[Test, str] = {
    "at most": r"<=|≤|at most|(?:at|to) or (?:below|under)|no more than",
    "at least": r">=|≥|at least|(?:at|to) or (?:above|over)|no less than",
    "below": r"<|bell?ow|under(?:neath)?|beneath|(?:less|lower|cheaper|fewer|smaller) th[ae]n",
    "above": r">|above|over|past|beyond|(?:more(?: expensive)?|higher|greater|bigger) th[ae]n"
    r"|exceeds?|tops|(?:sur)?passes",
    "reaches": r"reach(?:es)?|hits?|touch(?:es)?|cross(?:es)?|breaks?|gets? to|equals?|=",
}
_COMPARATOR = re.compile(
    "|".join(
        rf"(?P<t{n}>(?:(?<![a-z])|(?![a-z]))(?:{words})(?![a-z]))" for n, words in enumerate(_COMPARATORS.values())
    ),
    re.I,
)
_MOVE = re.compile(rf"\b(?:(?P<changes>{_CHANGES})|(?P<falls>{_FALLS})|(?P<rises>{_RISES}))\b", re.I)
_AT_ONCE = re.compile(rf"[ ,]+(?=(?:the )?(?:price )?(?:{_FALLS} |{_RISES} )?(?:{_COMPARATOR.pattern}))", re.I)
_LINKING = re.compile(
    r"\b(?:is|are|be|it's|has|have|ever|go(?:es)?|gone|went|gets?|got|comes?|trades?|sells?|breaks?|cross(?:es)?|slips?"
    r"|back|again|to|by|of|in|at all)\b|'s$",
    re.I,
)
_OR_BEYOND = re.compile(
    r" or (?:(?P<down>less|lower|below|under|fewer|cheaper)|more|higher|above|over)\b(?! \W?\d)", re.I
)
_POINTS = re.compile(r" ?(?:percentage points?|points?|pts?|pp)\b", re.I)
_NEGATION = re.compile(r"n't\b|\b(?:not|never|no longer|stays?|remains?|doesnt|isnt)\b", re.I)
_PRONOUNS = re.compile(r"\b(?:it'?s?|they|their|this|that|there(?:'s)?|any(?:thing)?|something|ever|at all)\b", re.I)
_ANYTHING = frozenset(terms("page site website answer table content new news update happen them one thing"))
_QUANTITIES = frozenset(
    terms(
        """fee fare rate limit quota count number figure total amount value level score rating share percentage yield
        index cap size rent salary tariff temperature population revenue stars downloads followers subscribers"""
    )
)
_OTHER_CLAUSE = re.compile(
    r"[,;]|\b(?:only )?from\b|\b(?:leav(?:e|ing) out|exclud(?:e|ing)|please|pls|thanks|thx)\b", re.I
)


def split_condition(text: str) -> tuple[Condition | None, str]:
    """The condition that a text sets on a figure, and the rest of the text, in its NFKC form.

    "Tell me if anything changes" is a condition too; see `is_about_a_figure`.
    None, with the whole text, if it sets none: "tell me when Figma ships". One that cannot be read is a WatchError.
    """
    text = normalized("NFKC", " ".join(text.replace("’", "'").split()))
    hidden = _hidden(text)
    asked = _ASKS.search(hidden)
    openers = [asked] if asked else [*_BARE.finditer(hidden), *(_beside_address(hidden) if addresses_in(text) else ())]
    for opener in openers[:4]:
        if found := _read(text[opener.end() :], hidden[opener.end() :], is_asked=bool(asked)):
            condition, rest = found
            before = text[: opener.start()].strip(" ,;.:-–—")
            return condition, f"{before}{', ' * bool(before and rest)}{rest}"
    return None, text


def refuse_other_conditions(text: str) -> None:
    """Such words must not become a topic, as if they were being watched for."""
    if (asked := _ASKS.search(_hidden(text))) is not None:
        raise _unread(text[asked.end() :], translate("I can tell when a figure changes or passes a value."))


def without_any_news(text: str) -> str:
    """ "Tell me if there is anything new" asks for what every watch does."""
    asked = _ASKS.search(_hidden(text))
    words, comma, rest = text[asked.end() :].partition(",") if asked else ("", "", "")
    return text[: asked.start()].rstrip(" ,;") + comma + rest if asked and words and is_anything(words) else text


def names_a_figure(words: str) -> bool:
    return bool(ASKS_PRICE.search(words) or _QUANTITIES & set(terms(words)))


def is_about_a_figure(condition: Condition, topic: str = "") -> bool:
    """Anything can change, but only a figure falls or has a threshold."""
    return not condition.is_any_change or names_a_figure(f"{topic} {condition.figure}")


def is_anything(words: str) -> bool:
    return set(terms(_PRONOUNS.sub(" ", words))) <= _ANYTHING


def _hidden(text: str) -> str:
    """Of the same length, with X for addresses and for a topic in quotation marks."""
    for address in sorted(addresses_in(text), key=len, reverse=True):
        text = text.replace(address, "X" * len(address))
    return with_names_hidden(text)


def _beside_address(hidden: str) -> list[re.Match[str]]:
    """A page needs no "if": "URL for price drops", and "URL daily below $60"."""
    ends = [hidden.rfind("XXX") + 3, *(run[-1].match.end() for run in runs_in(hidden)[:1])]
    return [*_FOR.finditer(hidden), *filter(None, (_AT_ONCE.match(hidden, end) for end in ends))]


def _read(clause: str, hidden: str, is_asked: bool) -> tuple[Condition, str] | None:
    amounts = {measure.start: measure for measure in measures_in(hidden)}

    def amount_after(end: int) -> Measure | None:
        gap = re.compile(r" ?(?:the |about |around |a (?=\W?\d))?", re.I).match(hidden, end)
        return amounts.get(gap.end()) if gap else None

    comparators, move = list(_COMPARATOR.finditer(hidden)), _MOVE.search(hidden)
    compared = next(((one, amount) for one in comparators if (amount := amount_after(one.end()))), None)
    if compared and not _is_size_of_move(hidden, move, *compared):
        comparator, amount = compared[0], compared[1]
        test = list(_COMPARATORS)[int(str(comparator.lastgroup)[1:])]
        return _completed(clause, hidden, _MOVE.sub(" ", clause[: comparator.start()]), test, amount)
    if move is None:
        if is_asked and comparators and names_a_figure(clause):
            raise _unread(clause, translate("It names no value to compare with."))
        return None
    test = "falls" if move["falls"] else "rises" if move["rises"] else "changes"
    link = re.compile(r"\b(?:(?P<to>to)|by|of)\b(?: (?:more than|over|at least))?", re.I).search(hidden, move.end())
    size = compared[1] if compared else amount_after(move.end()) or (amount_after(link.end()) if link else None)
    if size:
        between = _LINKING.sub(" ", _COMPARATOR.sub(" ", clause[move.end() : size.start]))
        if link and link["to"] and link.end() <= size.start:
            test = "at most" if test == "falls" else "at least" if test == "rises" else "reaches"
        return _completed(clause, hidden, f"{clause[: move.start()]} {between}", test, size)
    tail = hidden[move.end() : _clause_end(hidden, move.end())]
    if _COMPARATOR.search(tail) or re.search(r"\b(?:by|to)\b(?! the\b| its\b| their\b)|\d|a lot|much|ly\b", tail, re.I):
        raise _unread(clause, translate("It names no value to compare with."))
    if not is_asked and not (names_a_figure(clause) or is_anything(clause[: move.start()])):
        return None
    return _completed(clause, hidden, clause[: move.start()], test, None, move.end())


def _is_size_of_move(hidden: str, move: re.Match[str] | None, comparator: re.Match[str], amount: Measure) -> bool:
    """ "Falls by over 10%" and "drops more than $5", but not "rises over 5%" or "falls to less than $5"."""
    if not move or move.end() > comparator.start():
        return False
    between = hidden[move.end() : comparator.start()].lower().split()
    is_more = comparator[0].lower() in ("more than", "more then", "at least")
    is_over = comparator[0].lower() in ("over", ">") and not move["rises"] and amount.dimension.unit == "%"
    return between[-1:] == ["by"] or (between[-1:] != ["to"] and (is_more or is_over))


def _completed(
    clause: str, hidden: str, named: str, test: Test, amount: Measure | None, end: int = 0
) -> tuple[Condition, str]:
    """With the words after the value, which may go on naming the figure: "… below $20 on the Pro plan"."""
    if _NEGATION.search(named):
        raise _unread(clause, translate("Say what should happen, not what should stay as it is."))
    end, written = (amount.end, amount.text) if amount else (end, "")
    if amount and (points := _POINTS.match(hidden, end)):
        end, written = points.end(), written + points[0]
    if amount and (beyond := _OR_BEYOND.match(hidden, end)):
        end = beyond.end()
        test = test if test in ("changes", "falls", "rises") else "at most" if beyond["down"] else "at least"
    stop = _clause_end(hidden, end)
    if re.match(r"[ ,]*(?:or|and)\b", hidden[end:], re.I) and any(
        pattern.search(hidden[end : _clause_end(hidden, end + 2)]) for pattern in (_COMPARATOR, _MOVE)
    ):
        raise _unread(clause, translate("A watch has one condition."))
    words = f"{named} {clause[end:stop]}"
    addresses = addresses_in(words)
    for address in addresses:
        words = re.sub(rf"(?:\b(?:on|at|of|in) )?{re.escape(address)}", " ", words)
    figure = _figure(words)
    if len(figure) > LONGEST_FIGURE:
        raise _unread(clause, translate("Name the figure in fewer words."))
    condition = Condition(
        figure=figure,
        test=test,
        value=amount.value if amount else None,
        dimension=amount.dimension if amount else Dimension(),
        written=written,
    )
    if not condition.is_threshold and amount and amount.value <= 0:
        raise _unread(clause, translate("A change must be greater than zero."))
    return condition, " ".join([*addresses, clause[stop:].strip(" ,;.!?")]).strip()


def _clause_end(hidden: str, start: int) -> int:
    """Where a schedule or another part of the request begins. "The monthly price" is none."""
    rest = hidden[start:]
    other = _OTHER_CLAUSE.search(rest)
    end = other.start() if other else len(rest)
    for run in runs_in(rest[:end]):
        is_last = not rest[run[-1].match.end() : end].strip(" .!?")
        if not all(phrase.is_bare_number for phrase in run) and (is_last or len(run) > 1 or run[0].repeats):
            checking = re.search(r"(?:\band )?\bcheck(?:ing)?(?: it)? $", rest[: run[0].match.start()], re.I)
            return start + (checking.start() if checking else run[0].match.start())
    return start + end


def _figure(words: str) -> str:
    kept = words.strip(" ,.!?:").split()
    kept = [word for word in kept if not _PRONOUNS.fullmatch(word) or word.lower() in ("any", "its", "their")]
    while kept and _LINKING.fullmatch(kept[-1]):
        kept.pop()
    figure = re.sub(r"\b(?:is|are|go(?:es)?|gets?) (?=(?:on|for|in|at)\b)", "", " ".join(kept))
    figure = re.sub(r"^(?:its|their|in|to) ", "the ", figure, flags=re.I).replace("the the ", "the ")
    figure = re.sub(r"(?<!them) (?:its|their) ", "'s ", figure)
    return "" if is_anything(figure) else figure


def _unread(clause: str, why: str) -> WatchError:
    return WatchError(
        translate(
            "I can't read “{words}” as a condition. {why} For example: “tell me if the price falls below $60”, "
            "“… rises above 5%”, “… changes by 10%” or “… changes”. With no condition, I report all that is new.",
            words=clause.strip(" ,.!?")[:80],
            why=why,
        )
    )
