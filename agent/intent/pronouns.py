"""Finds a pronoun that points outside its message, and puts a subject in its place."""

import re

from agent.text import HAN, keywords, language_of, names

_PRONOUN = re.compile(
    r"\b(?:(?P<owner>its|their|his|her(?= \w))|(?-i:[Ii]t)|they|them|he|she|him|her"
    r"|(?:this|that)(?= (?:cost|happen|work|mean|include)\b|\W*$)|(?<!is )(?<!are )there(?=\W*$))\b"
    r"|它们?|(?<!其)他们?|她",
    re.IGNORECASE,
)
_PERSONAL = ("he", "she", "him", "his", "her", "他", "她")
_IMPERSONAL = re.compile(
    r"\bit(?:['’]s| is)? (?:(?:still |really )?(?:true|legal|illegal|safe|possible|better|ok|okay|normal|worth it)"
    r" (?:to|that|for)|\w{3,20} that|takes? to|costs? (?:me |us )?to)"
    r"|\b(?:time|day|date|year) is it\b|\bwhat do they call\b"
    r"|\bit(?:['’]s| is)? (?:going to |gonna )?(?:be )?(?:rain|snow|sunny|cloudy|windy|(?:hot|cold|warm|dark) in\b)",
    re.IGNORECASE,
)
_WE = re.compile(
    r"\b(?:[Ww]e|[Oo]urs?|us|[Ww]ir|[Uu]ns(?:er\w*)?|[Nn]ous|[Nn]otre|[Nn]os|[Nn]uestr[oa]s?)\b|我们|私たち|当社|弊社"
)
_ASKS_FOR_OWNER = re.compile(r"(?:which|what) (?!(?:is|are|was|were|do|does|did|about|of)\b)\w+ \w+ed ", re.IGNORECASE)
_NOT_NAMES = re.compile(r"C[EFT]O|API|SSO|GDP|URL|PDF|FYI|I|Anyone|Hey|Hi|Yes|No|Maybe|Thanks|Looks|Seems")


def has_open_pronoun(text: str) -> bool:
    """Whether it has a pronoun with nothing before it to refer to."""
    if _IMPERSONAL.search(text) or not (pronoun := _PRONOUN.search(text)):
        return False
    head = text[: pronoun.start()]
    if pronoun["owner"] and _ASKS_FOR_OWNER.match(head):
        return False
    return not subject_names(head) and len(keywords(head)) <= 2 and len(keywords(text)) <= 8


def may_hold_its_referent(text: str) -> bool:
    """As "where does kfc get their chicken?" does, unlike "how many people use their app?"."""
    pronoun = _PRONOUN.search(text)
    return pronoun is not None and len(keywords(text[: pronoun.start()])) > 1


def means_a_person(text: str) -> bool:
    pronoun = _PRONOUN.search(text)
    return pronoun is not None and pronoun[0].lower() in _PERSONAL


def is_about_the_asker(text: str) -> bool:
    """It says "we" or "our" and names nobody else, so what the web says is about other people."""
    return bool(_WE.search(text)) and (language_of(text) == "de" or not subject_names(text))


def with_subject(text: str, subject: str) -> str:
    """In its open pronoun's place, or else added to it."""
    if has_open_pronoun(text) and (pronoun := _PRONOUN.search(text)):
        subject = f"at {subject}" if pronoun[0].lower() == "there" else subject
        return text[: pronoun.start()] + subject + ("'s" if pronoun["owner"] else "") + text[pronoun.end() :]
    if HAN.search(text):
        return subject + text
    bare = text.rstrip("?!. ")
    if subject.islower() or language_of(f"{bare} {subject}") != "en":
        return f"{bare} ({subject})?"
    link = "of" if re.search(r"(?i)\bthe(?: [a-z]{1,30}){1,2}$", bare) else "for"
    return f"{bare} {link} {subject}?"


def subject_names(text: str) -> list[str]:
    return [name for name in names(text) if not _NOT_NAMES.fullmatch(name)]
