"""What a thread is about: the names and phrases that its questions and answers keep coming back to."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from agent.intent.pronouns import has_open_pronoun, subject_names
from agent.report import Report
from agent.text import (
    EVERYDAY,
    FAMILIAR,
    HAN,
    STOP_WORDS,
    is_month_or_day,
    keywords,
    language_of,
    mentions,
    terms,
    topic,
    usual_case,
    without_addresses,
    without_markers,
    zipf_frequency,
)
from agent.text.search_words import WORD

TURNS_RECALLED, TURNS_COMPARED = 8, 3
ANSWER_OPENING = 300
FADING = 0.6
"""What is left of a subject's weight after each later turn that has a subject of its own."""
LONGEST_PHRASE = 4
MOST_CHARACTERS = 3000


@dataclass(frozen=True)
class Subject:
    text: str
    weight: float
    is_name: bool


def asked_in(report: Report) -> str:
    return report.standalone_question or without_addresses(report.question)


def thread_text(history: Sequence[Report]) -> str:
    """What the last turns said and cited."""
    said = [
        text[:MOST_CHARACTERS]
        for report in history[-TURNS_RECALLED:]
        for text in (report.answer, *(f"{row.title}\n{row.quote}" for row in report.evidence[:8]))
    ]
    return "\n".join(said)


def recent_turns(history: Sequence[Report]) -> str:
    """Newest first, and short enough for the embedding model."""
    turns = reversed(history[-TURNS_COMPARED:])
    return " ".join(f"{asked_in(one)} {without_markers(one.answer)[:ANSWER_OPENING]}" for one in turns)


def subjects_of(history: Sequence[Report]) -> list[Subject]:
    """Likeliest first."""
    known, turns, recency = thread_text(history), list[tuple[float, str, Report]](), 1.0
    for report in reversed(history[-TURNS_RECALLED:]):
        question = marked_question(report, known)
        turns.append((recency, question, report))
        # "Is it expensive?" and "thanks" leave the subject as it was.
        recency *= FADING if any(_phrases(question, report)) and not has_open_pronoun(question) else 0.95
    found: dict[tuple[str, ...], Subject] = {}
    for _, question, report in turns:
        phrases = list(_phrases(question, report))
        for phrase, is_name in phrases:
            shares = [recency * _presence(phrase, asked, turn.answer) for recency, asked, turn in turns]
            # Where it was last spoken of counts for more than how often.
            weight = max(shares) + 0.2 * (sum(shares) - max(shares))
            # In "the AI startup Acme in Berlin", Acme is the subject.
            is_setting = re.search(rf"\b(?:in|with|via|on) (?:the )?{re.escape(phrase)}", question)
            is_label = phrase.isupper() and any(
                not other.isupper() and (named or (phrase in other and not other.endswith("ed")))
                for other, named in phrases
            )
            weight *= _specificity(phrase, is_name) * (0.7 if is_setting else 1) * (0.6 if is_label else 1)
            subject = Subject(phrase, weight, is_name)
            found.setdefault(tuple(terms(phrase)), subject)
    return sorted(found.values(), key=lambda subject: -subject.weight)


def marked_question(report: Report, known: str) -> str:
    """Where nothing was found, no page can show what is a name. A word that no dictionary has is then taken for one."""
    question = with_names_marked(asked_in(report)[:MOST_CHARACTERS], known)
    if report.status != "not_found" or names_in(question):
        return question
    return WORD.sub(lambda word: word[0].capitalize() if is_made_up(word[0]) else word[0], question)


def is_made_up(word: str) -> bool:
    is_plain = word.isascii() and word.isalpha() and word.islower() and len(word) > 4
    return is_plain and not usual_case(word) and not zipf_frequency(word, {"en"})


def with_names_marked(text: str, known: str) -> str:
    """People type names without their capitals. The answers and pages have them."""

    languages = {"en", language_of(known[:MOST_CHARACTERS])}

    def marked(match: re.Match[str]) -> str:
        word = match[0]
        if not (word.islower() and word.isalpha()) or word in STOP_WORDS or len(word) < 3:
            return word
        written = re.findall(rf"(?<![\w./]){word}(?![\w/]|\.\w)", known, re.IGNORECASE)
        is_never_lower = bool(written) and word not in written
        if is_never_lower and usual_case(word) != "lower" and zipf_frequency(word, languages) < EVERYDAY:
            return max(written, key=written.count)
        return word

    return WORD.sub(marked, text)


def names_in(text: str) -> list[str]:
    """Without dates and sums, and an ordinary word that has its capital for opening a sentence."""
    found = []
    for name in subject_names(text):
        first = name.split()[0]
        opens = first.istitle() and re.search(rf"(?:^|[.?!]\s+)\W*{re.escape(first)}\b", text)
        is_ordinary = usual_case(first) == "lower" or zipf_frequency(first, {"en", language_of(text)}) >= FAMILIAR
        is_unsure = (opens and is_ordinary and usual_case(first) != "capital" and " " not in name) or "n't" in first
        if not (is_unsure or is_month_or_day(name) or re.search(r"^\d|\d{4}|[$€£]|[a-z]\.[A-Z]", name)):
            found.append(name)
    return found


def _phrases(question: str, report: Report) -> Iterator[tuple[str, bool]]:
    """Its names, and the longest runs of its other words that the answer takes up."""
    if HAN.search(question):
        opening = re.split(r"的|是|在|有|于|什么|多少|哪", question)[0].strip(" ？?") or topic(question)
        yield from [(opening, True)] if opening else []
        return
    named = names_in(question)
    yield from ((name, True) for name in named)
    answer, wanted = _joined(question if report.status == "not_found" else report.answer), set(keywords(question))
    run: list[str] = []
    for word in [*re.findall(rf"{WORD.pattern}|[,.?!;:]", question), ""]:
        is_wanted = word in wanted and word.lower() not in STOP_WORDS and not word[0].isdigit()
        if is_wanted and len(run) < LONGEST_PHRASE and _joined(" ".join([*run, word])) in answer:
            run.append(word)
            continue
        phrase = " ".join(run)
        # The privacy gate knows a name for what it is, but could take a private phrase for ordinary words.
        is_private = report.private and (report.question_is_private or not mentions(report.question, phrase))
        if run and not is_private and not any(mentions(name, phrase) for name in named):
            yield phrase if any(mentions(phrase, name) for name in named) else phrase.lower(), False
        run = [word] if is_wanted and _joined(word) in answer else []


def _presence(phrase: str, question: str, answer: str) -> float:
    asked = (_joined(phrase) in _joined(question)) * (0.3 if has_open_pronoun(question) else 1)
    return asked + 0.2 * min(2, _joined(answer).count(_joined(phrase)))


def _specificity(phrase: str, is_name: bool) -> float:
    """Rare words say more than common ones, and a word that ends like a verb seldom names anything."""
    if is_name:
        return 4.0 if phrase.isupper() else 4.5
    rarities = sorted((min(3, max(0.2, 6 - zipf_frequency(word, {"en"}))) for word in phrase.split()), reverse=True)
    return min(3.8, rarities[0] + 0.5 * sum(rarities[1:2])) * (0.3 if phrase.endswith(("ed", "ly")) else 1)


def _joined(text: str) -> str:
    return f" {' '.join(terms(text[:MOST_CHARACTERS]))} "
