"""Finds the feeds, pages, repositories and sites that a request follows or leaves out."""

import re
from urllib.parse import urlsplit

from agent.digests.subject import MAX_FOLLOWED, MAX_TOPIC, Followed, Subject
from bot.watches.errors import WatchError

_URL = r"https?://[^\s<>\"，。]*[^\s<>\"，。,.;:!?)']"
_HOST = r"(?:[^\W_][\w-]*\.)+(?!js\b|py\b|cpp\b)[a-z]{2,}(?:/[^\s,]*[^\s,.;])?"
_REPOSITORY = r"(?:github:|(?:the )?repo(?:sitory)?:? )[\w.-]+/[\w.-]*\w"
_LABEL = r"(?:(?:the )?(?:feeds?|pages?|sites?):? ?)?"
_ONE = rf"{_LABEL}(?:{_URL}|{_REPOSITORY}|{_HOST})(?![\w@])"
_LIST = rf"{_ONE}(?:(?:,? (?:and|or|&) |, ?| ){_ONE})*"
_LEAVE = r"(?:but |and )?(?:leav(?:e|ing) out|exclud(?:e|ing)|except|ignor(?:e|ing)|skip(?:ping)?)"
_LEFT_OUT = re.compile(
    rf"(?:^| )(?:(?:{_LEAVE}|(?:but |and )?(?:not|without))(?: from| on| for)? |-(?:site:)?)(?P<list>{_LIST})", re.I
)
_FOLLOWED = re.compile(
    rf"(?:^| )(?P<only>only )?(?:(?:(?:and |also )?follow(?:ing)?|from|on|at|via|using|including) (?P<just>only )?"
    rf"|(?=site:|https?://|github[:.]|(?:the )?(?:repo|feed|page)))(?P<list>{_LIST})(?P<alone> only\b)?",
    re.I,
)
_LEFT_OUT_WORDS = re.compile(rf"[ ,]+(?:{_LEAVE}|but not) (?P<words>.+)$", re.I)
_EDGES = " ,;:.!?-–\"'“”‘’`*_「」。，！？"


def split_sources(text: str) -> tuple[Subject, str]:
    """A subject that has only its sources yet, and the rest of the text."""
    subject = Subject()
    text = re.sub(r"\b(follow(?:ing)?) (?=[\w-]+/[\w.-]+(?:[ ,]|$))", r"\1 github:", text, flags=re.I)
    for clause in _LEFT_OUT.finditer(text):
        subject.left_out += _sources(clause["list"], page_alone=False)
    text = _LEFT_OUT.sub(" ", text)
    for clause in _FOLLOWED.finditer(text):
        subject.followed += _sources(clause["list"], page_alone=not clause[0].lower().lstrip().startswith("from"))
        subject.only_followed |= bool(clause["only"] or clause["just"] or clause["alone"])
    return subject, " ".join(_FOLLOWED.sub(" ", text).split())


def with_topic(subject: Subject, text: str) -> Subject:
    """Complete the subject from what is left once sources and schedule are taken out."""
    words: list[str] = []
    if clause := _LEFT_OUT_WORDS.search(text):
        words = [word.strip(_EDGES) for word in re.split(r",| and | or ", clause["words"]) if word.strip(_EDGES)]
        text = text[: clause.start()]
    topic = re.sub(r"^(?:for|about|on) | (?:and|for|on)$", "", text.strip(_EDGES), flags=re.I).strip(_EDGES)
    if text.strip().startswith(f".{topic}") and topic:
        topic = f".{topic}"  # .NET
    followed = list({source.name: source for source in subject.followed}.values())
    if re.fullmatch(_HOST, topic, re.I) and "/" in topic:
        followed, topic = [*followed, *_sources(topic, page_alone=True)], ""
    if followed and re.fullmatch(
        r"(?:for )?(?:any )?(?:changes?|updates?|news|releases?)(?: to| of| in)?", topic, re.I
    ):
        topic = ""
    if not any(character.isalnum() for character in topic) and not followed:
        raise WatchError("What should I watch? For example: watch EU AI Act every weekday at 8:00")
    if re.fullmatch(r"it|(?:this|that|the)(?: (?:answer|one|topic|thread|question))?", topic, re.I):
        if not followed:
            raise WatchError('To watch an answer, press "Watch this answer" under it. Otherwise, name the topic.')
        topic = ""
    if len(text) > MAX_TOPIC or sum(map(len, words)) > MAX_TOPIC:
        raise WatchError(f"That topic is too long. Keep it within {MAX_TOPIC} characters.")
    if max(len(followed), len(subject.left_out)) > MAX_FOLLOWED:
        raise WatchError(f"A watch can follow up to {MAX_FOLLOWED} sources, and leave out as many.")
    return subject.model_copy(update={"topic": topic, "followed": followed, "left_out_words": words})


def _sources(words: str, page_alone: bool) -> list[Followed]:
    """`page_alone`: a site's bare address, typed with its scheme, means its front page rather than the whole site."""
    sources = []
    for name in re.findall(rf"{_URL}|{_REPOSITORY}|{_HOST}", words, re.I):
        if re.fullmatch(_REPOSITORY, name, re.I):
            sources.append(Followed(kind="repository", name=re.split("[: ]", name)[-1]))
            continue
        has_scheme = "://" in name
        try:
            address = urlsplit(name if has_scheme else f"https://{name}")
        except ValueError:
            raise WatchError(f"{name} is not a web address that I can read.") from None
        host, path = (address.hostname or "").removeprefix("www."), address.path.strip("/")
        if host == "github.com" and re.fullmatch(r"[\w.-]+/[\w.-]+(/releases)?", path):
            sources.append(Followed(kind="repository", name="/".join(path.split("/")[:2]).removesuffix(".git")))
        elif path or address.query or (has_scheme and page_alone):
            sources.append(Followed(kind="address", name=address.geturl()))
        else:
            sources.append(Followed(kind="site", name=host))
    return sources
