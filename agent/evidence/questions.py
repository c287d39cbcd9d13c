"""What kind of answer a question wants, and what it is about."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from agent.text import STOP_WORDS, language_of, usual_case

Form = Literal["short", "yes_no", "open", "keywords"]
"""Keywords may want a short answer, as "tallest tower in Lyon" does, or none, as "papers on sleep"."""
Expects = Literal["number", "money", "percent", "date", "person", "place", "thing"]

_VERBS = "is|are|was|were|do|does|did|has|have|had|can|could|will|would|should|must|may"
_PRESENT = re.compile(r"\b(?:is|are|do|does|can|(?:what|who|where|how)['’]s)\b", re.I)
_WH = re.compile(r"\b(?:which|what|who|whom|whose|where|when|why|how)\b", re.I)
_GAP = re.compile(r":$|_{2,}|\bthis \w+|^name |\b(?:ceo|capital|author|founder|president|version|winner)\b", re.I)
_ASKING = re.compile(r"which|what|how (?:many|much|old|long)", re.I)
_WHEN_ASKED = re.compile(
    r",? ?\b(?:(?:earlier )?this (?:past )?|last |next )(?:week(?:end)?|month)\b(?!['’])"
    r"| \b(?:recently|right now)\b",
    re.I,
)
_PRONOUN = "(?:I|we|you|it|they|he|she|there)"
_INVERTED = re.compile(
    rf"(?:^|[,:.] |^(?:if|when|after|once) [^,]*? (?=(?:{_VERBS}) {_PRONOUN} ))(?P<verb>{_VERBS}|am)(?:n['’]t)? ", re.I
)
"""A verb before its subject, at the start or after a clause that sets the scene."""
_WITHOUT_APOSTROPHE = re.compile(r"\b(what|who|where|when|how)s\b", re.I)
_SCENE = re.compile(rf"when (?!(?:{_VERBS}) )", re.I)
_CHINESE_YES_NO = re.compile(r"[吗嗎][?？]?$|是否|是不是|有没有")
_OPEN = re.compile(
    rf"^(?:how (?:to|come|{_VERBS})|why|explain|describe|summari[sz]e|compare|tell me about|list|give me|should"
    r"|what(?:['’]s| is| are) (?:new|known|going on|happening|the (?:latest (?:on|news|with)|differences?|pros|steps"
    r"|main|key|benefits|risks|advantages|side effects))|what happen(?:s|ed)"
    r"|what did .{3,80} (?:find|conclude)"
    r"|what (?:do|are) (?:people|users|developers)|wie funktioniert|warum|pourquoi|comment|cómo|por qué)\b"
    r"|^(?:what(?:['’]s| is| are)|who (?:is|was)) (?!the\b)(?:an? )?[\w.-]+(?: [\w.-]+)?\??$|为什么|如何|怎[么样]|区别",
    re.I,
)
_WHERE_ONLINE = re.compile(
    r"^where (?:(?:is|are) (?:\S+ ){1,4}?(?:code|repo(?:sitory)?|docs|documentation|weights|changelog)\b"
    r"|(?:can|do) (?:I|we|you) (?:download|find|get)\b)",
    re.I,
)
_EXPECTS: list[tuple[Expects, str]] = [
    (
        "percent",
        r"\bwh(?:at|ich) (?:percent(?:age)?|proportion|share)\b"
        r"|百分之|[率比]是?多少|率(?:达到?了?|为)?(?:多少)?[?？]?$|[上下][涨跌降]了?多少|增[长速幅]了?是?多少|占比",
    ),
    (
        "money",
        r"^(?>.*?\bhow much\b).*\b(?:cost|costs|pay|paid|charge|worth|raise|spend)\b|^how much (?:is|are)\b"
        r"|^what(?:['’]s| is| was) the (?:\w+ )?(?:price|cost)\b|^what (?:does|do|did) .* cost\b|\bprice\W*$"
        r"|多少钱|售价|kostet|coûte|cuesta",
    ),
    (
        "date",
        r"^when\b|\b(?:when|since)\W*$|\bwh(?:at|ich) (?:year|date|month)\b|\bdate\W*$"
        r"|时间是?[?？]?$|什么时[候间]|何时|哪一?[年天]|日期|几月"
        r"|^(?:wann|quand|cuándo|quando)\b|いつ",
    ),
    (
        "number",
        r"\bhow (?:many|much|old|long|tall|high|far|big|large|fast|heavy|deep|wide)\b"
        r"|^what(?:['’]s| is| was) the (?:\w+ )?(?:population|number|height|length|weight)\b"
        r"|\bwhat(?:['’]?s| is) the (?:(?:max|min)(?:imum)?|most|cap|(?:\w+ ){0,2}(?:limit|quota))\b"
        r"|多少|几[个次名位家块枚人岁]|多[大长高远久重]|(?:[人总次]数|[数销产付吐]量|营收|收入|规模|总[额值]|票房)[?？]?$"
        r"|\b(?:wie (?:viele?|hoch|alt|lang)|combien|cuánt[oa]s?|quant[oaie]s?)\b",
    ),
]
_FOCUS = re.compile(
    r"\b(?:which|what)(?: (?:type|kind|sort) of| of the| two| three)?"
    rf"(?P<phrase>(?: (?!(?:{_VERBS}|in|on|at|to|for|from|by|of|with|this|that|and|or)\b)[\w'’$.“”\"-]+){{1,4}})",
    re.I,
)
_NAMED = re.compile(r"\bwhat(?:['’]s| is| was) the name of (?:the )?(?P<phrase>(?:[\w'’-]+ ?){1,3})", re.I)
_PAST_OR_FINITE = re.compile(
    r"\w{2,}(?<!e)ed|agreed|won|took|became|saw|said|sold|made|lost|hit|led|gave|got|broke|fell|left|met|ran|set"
    r"|shut|went|wrote|built"
)
_NAME = re.compile(
    r"(?<![\w'’])(?:[A-Z]|[a-z]+[A-Z])[\w&-]*(?:\.\w+)*(?: (?:[A-Z][\w&-]*|\d{1,3}(?:\.\d+)*\b(?!,\d|%)))*"
)


@dataclass(frozen=True)
class QuestionShape:
    asked: str
    text: str
    """Without "this week" and the like, which no page repeats: dates are weighed apart."""
    english: bool
    form: Form
    expects: Expects
    focus: str
    """The kind of thing asked for: "European city" in "Which European city ...?"."""
    names: tuple[str, ...]
    slot: tuple[int, int] | None
    """Where in `text` the answer would stand."""

    @property
    def claim(self) -> str:
        """A yes-or-no question as a statement."""
        opening = _INVERTED.search(self.text)
        if not opening:
            return re.sub(r"是否|[吗嗎?？]", "", self.text).replace("是不是", "是").replace("有没有", "有")
        verb, before = opening["verb"].lower(), self.text[: opening.start("verb")]
        rest = self.text[opening.end() :].rstrip("? ").removeprefix("it true that ")
        # Only after a pronoun is it plain where the verb belongs. The entailment model does without it.
        if verb not in ("do", "does", "did") and (pronoun := re.match(rf"{_PRONOUN}\b", rest, re.I)):
            rest = f"{pronoun[0]} {verb}{rest[pronoun.end() :]}"
        return f"{before}{rest}."

    @property
    def event(self) -> str:
        """The sentence that asks, unless it asks how things stand, which an older page may still tell."""
        last = _last_sentence(self.asked)
        return last if self.english and not _PRESENT.search(last) else ""

    def statement(self, answer: str) -> str:
        """The question with the answer in the place of its question word."""
        if self.slot is None:
            return f"{self.text.rstrip('?:. ')} {answer}."
        before, after = self.text[: self.slot[0]], re.sub(r"^['’]s", " is", self.text[self.slot[1] :].rstrip("?. "))
        word = self.text[self.slot[0] : self.slot[1]].lower()
        inverted = re.match(rf" (?:(?:do|does|did) |(?P<verb>{_VERBS}) (?=the |[A-Z]))", after)
        if word.startswith("how") and (counted := re.match(r"( [\w ]+?) (?:do|does|did) (.+)", after)):
            return f"{before}{counted[2]} {answer if counted[1].split()[-1] in answer else answer + counted[1]}."
        if inverted and (word in ("where", "when") or not inverted["verb"]):
            link = {"where": "in ", "when": "in ", "why": "because of "}.get(word, "")
            before = re.sub(r"\b(?:In|At|On|To|From) $", "", before)
            return f"{before}{after[inverted.end() :]} {link}{answer}."
        return f"{before}{answer}{after}."


@lru_cache(maxsize=256)
def analyse(question: str) -> QuestionShape:
    asked = _WITHOUT_APOSTROPHE.sub(r"\1's", " ".join(question.split()))
    text = _WHEN_ASKED.sub("", asked).strip(" ,") or asked
    last = _last_sentence(text)
    offset = len(text) - len(last)
    expects = next((kind for kind, pattern in _EXPECTS if re.search(pattern, last, re.I)), None)
    word = _question_word(last)
    focus, slot = _focus(last, word)
    opening = word[0].lower() if word else ""
    if expects is None:
        is_person = opening in ("who", "whom", "whose") or "谁" in last
        expects = "person" if is_person else "place" if opening == "where" else "thing"
    english = language_of(text) == "en"
    form: Form = "short"
    if _WHERE_ONLINE.search(last):
        form, expects = "open", "thing"  # An address or directions, which no short span holds.
    elif _is_yes_no(last) and not _OPEN.match(last):
        form, expects = "yes_no", "thing"
    elif _OPEN.search(last) and expects in ("thing", "person"):
        form = "open"
    elif english and word is None and expects == "thing" and not _GAP.search(last):
        form = "keywords"
    return QuestionShape(
        asked, text, english, form, expects, focus, _names(text), slot and (slot[0] + offset, slot[1] + offset)
    )


def _last_sentence(text: str) -> str:
    return re.split(r"(?<=[a-z]{2}[.?!]) (?=[A-Z])", text)[-1]


def _is_yes_no(sentence: str) -> bool:
    inverted = _INVERTED.search(sentence)
    if not inverted or (inverted["verb"].lower() == "was" and language_of(sentence) == "de"):
        return bool(_CHINESE_YES_NO.search(sentence))
    before, asked = sentence[: inverted.start("verb")], sentence[inverted.end() :]
    is_choice = re.search(r" or (?!not\b)", asked) and not re.search(r"\b(?:either|than|without|like)\b", asked)
    asks_more = _ASKING.search(asked) or re.search(r"\b(?:who|where|when)\W*$", asked)
    return not (is_choice or asks_more or re.search(r"\b(?:wh(?:at|ich|o|y|ere)|how)\b", before, re.I))


def _question_word(sentence: str) -> re.Match[str] | None:
    """A leading one, else the last that does not open a relative clause."""
    words = list(_WH.finditer(sentence))
    if words and words[0].start() < 6 and (len(words) == 1 or not _SCENE.match(sentence)):
        return words[0]
    asking = [word for word in words if _ASKING.match(sentence, word.start()) and sentence[word.start() - 2] != ","]
    return (asking or words)[-1] if words else None


def _focus(sentence: str, word: re.Match[str] | None) -> tuple[str, tuple[int, int] | None]:
    if word is None:
        return "", None
    if named := _NAMED.match(sentence, word.start()):
        return _noun_phrase(named["phrase"]), word.span()
    if (match := _FOCUS.match(sentence, word.start())) and (phrase := _noun_phrase(match["phrase"])):
        return phrase.strip("."), (word.start(), match.start("phrase") + 1 + len(phrase))
    if amount := re.compile(r"how (?:many|much|old|long)", re.I).match(sentence, word.start()):
        return "", amount.span()
    return "", word.span()


def _noun_phrase(text: str) -> str:
    """The words before the first that looks like a verb."""
    words = text.split()
    for n, word in enumerate(words):
        if n == 1 and words[0].endswith("ly") and usual_case(words[0].removesuffix("ly")) == "lower":
            continue  # after an adverb: "highly infectious", "newly opened"
        follows_noun = n > 0 and words[n - 1].islower() and not words[n - 1].endswith(("ous", "al", "ic", "or", "ar"))
        is_present = re.fullmatch(r"[a-z]+[^s]s", word) and n + 1 < len(words)
        is_past = _PAST_OR_FINITE.fullmatch(word)
        if word in STOP_WORDS or is_past or (follows_noun and (is_present or word.endswith(("ing", "ly")))):
            return " ".join(words[:n])
    return " ".join(words)


def _names(text: str) -> tuple[str, ...]:
    names = []
    for match in _NAME.finditer(text):
        words = match[0].split()
        opens_sentence = match.start() == 0 or text.endswith((". ", "? "), 0, match.start())
        if opens_sentence and (words[0].lower() in STOP_WORDS or (len(words) == 1 and words[0].istitle())):
            words = words[1:]
        if words and words != ["I"]:
            names.append(" ".join(words))
    return tuple(names)
