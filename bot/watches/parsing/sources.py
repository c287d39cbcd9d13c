"""Finds the feeds, pages, repositories and sites that a request follows or leaves out."""

import re
from urllib.parse import urlsplit

from agent.digests.subject import MAX_FOLLOWED, MAX_TOPIC, Followed, Subject
from agent.text import addresses_in
from agent.text.messages import translate
from bot.watches.errors import WatchError

# Addresses are found first, by the one finder. While the clauses are read, each is its number between two marks.
_MARK = "\ue000"
_URL = rf"{_MARK}\d{{1,4}}{_MARK}"
_HOST = r"(?:[^\W_][\w-]{0,62}+\.){1,8}(?!js\b|py\b|cpp\b)[a-z]{2,24}(?:/[^\s,]*[^\s,.;])?"
_REPOSITORY = r"(?:github:|(?:the )?repo(?:sitory)?:? )[\w.-]{1,39}/[\w.-]{0,99}\w"
_LABEL = r"(?:(?:the )?(?:feeds?|pages?|sites?):? ?)?"
_ONE = rf"{_LABEL}(?:{_URL}|{_REPOSITORY}|{_HOST})(?![\w@])"
_LIST = rf"{_ONE}(?:(?:,? (?:and|or|&) |, ?| ){_ONE})*+"
_LEAVE = r"(?:but |and )?(?:leav(?:e|ing) out|exclud(?:e|ing)|except|ignor(?:e|ing)|skip(?:ping)?)"
_LEFT_OUT = re.compile(
    rf"(?:^| )(?:(?:{_LEAVE}|(?:but |and )?(?:not|without))(?: from| on| for)? |-(?:site:)?)(?P<list>{_LIST})", re.I
)
_FOLLOWED = re.compile(
    rf"(?:^| )(?P<only>only )?(?:(?:(?:and |also )?follow(?:ing)?|from|on|at|via|using|including) (?P<just>only )?"
    rf"|(?=site:|{_MARK}|github[:.]|(?:the )?(?:repo|feed|page)))(?P<list>{_LIST})(?P<alone> only\b)?",
    re.I,
)
_LEFT_OUT_WORDS = re.compile(rf"[ ,](?:{_LEAVE}|but not) (?P<words>.+)", re.I | re.S)
_FORMATTED = re.compile(r"(?<!\S)([`*_])(http\S+)\1(?![^\s,.])", re.I)
_EDGES = " ,;:.!?-–\"'“”‘’`*_「」。，！？"


def split_sources(text: str) -> tuple[Subject, str]:
    """A subject that has only its sources yet, and the rest of the text."""
    text = _FORMATTED.sub(r"\2", text.replace(_MARK, "")).replace(",http", ", http")
    subject, addresses = Subject(), sorted(addresses_in(text), key=len, reverse=True)
    for number, address in enumerate(addresses):
        text = text.replace(address, f"{_MARK}{number}{_MARK}")
    # Brackets and quotation marks around an address are not the topic.
    text = re.sub(rf"""[(\[<"“']({_URL})[)\]>"”']|(?<=[:：，、])({_URL})""", r" \1\2 ", text)
    text = " ".join(text.split()).replace(f"{_MARK} ,", f"{_MARK},")

    def restored(words: str) -> str:
        return re.sub(_URL, lambda mark: addresses[int(mark[0].strip(_MARK))], words)

    def sources(clause: re.Match[str], page_alone: bool) -> list[Followed]:
        names = re.findall(rf"{_URL}|{_REPOSITORY}|{_HOST}", clause["list"], re.I)
        return [_source(restored(name), page_alone) for name in names]

    text = re.sub(r"\b(follow(?:ing)?) (?=[\w-]+/[\w.-]+(?:[ ,]|$))", r"\1 github:", text, flags=re.I)
    for clause in _LEFT_OUT.finditer(text):
        subject.left_out += sources(clause, page_alone=False)
    text = _LEFT_OUT.sub(" ", text)
    for clause in _FOLLOWED.finditer(text):
        subject.followed += sources(clause, page_alone=not clause[0].lower().lstrip().startswith("from"))
        subject.only_followed |= bool(clause["only"] or clause["just"] or clause["alone"])
    return subject, restored(" ".join(_FOLLOWED.sub(" ", text).split()))


def split_left_out_words(text: str) -> tuple[list[str], str]:
    if not (clause := _LEFT_OUT_WORDS.search(text)):
        return [], text
    words = [word.strip(_EDGES) for word in re.split(r",| and | or ", clause["words"])]
    return list(filter(None, words)), text[: clause.start()]


def with_topic(subject: Subject, text: str) -> Subject:
    """Complete the subject from what is left once sources and schedule are taken out."""
    words, text = split_left_out_words(text)
    topic = re.sub(r"^(?:for|about|on) | (?:and|for|on)$", "", text.strip(_EDGES), flags=re.I).strip(_EDGES)
    if text.strip().startswith(f".{topic}") and topic:
        topic = f".{topic}"  # .NET
    followed = list({source.name: source for source in subject.followed}.values())
    if re.fullmatch(_HOST, topic, re.I) and "/" in topic:
        followed, topic = [*followed, _source(topic, page_alone=True)], ""
    if followed and re.fullmatch(
        r"(?:for )?(?:any )?(?:changes?|updates?|news|releases?)(?: to| of| in)?", topic, re.I
    ):
        topic = ""
    if not any(character.isalnum() for character in topic) and not followed:
        raise WatchError(translate("What should I watch? For example: watch EU AI Act every weekday at 8:00"))
    if re.fullmatch(r"it|(?:this|that|the)(?: (?:answer|one|topic|thread|question))?", topic, re.I):
        if not followed:
            raise WatchError(
                translate('To watch an answer, press "Watch this answer" under it. Otherwise, name the topic.')
            )
        topic = ""
    if len(text) > MAX_TOPIC or sum(map(len, words)) > MAX_TOPIC:
        raise WatchError(translate("That topic is too long. Keep it within {most} characters.", most=MAX_TOPIC))
    if max(len(followed), len(subject.left_out)) > MAX_FOLLOWED:
        raise WatchError(
            translate("A watch can follow up to {most} sources, and leave out as many.", most=MAX_FOLLOWED)
        )
    return subject.model_copy(update={"topic": topic, "followed": followed, "left_out_words": words})


def _source(name: str, page_alone: bool) -> Followed:
    """`page_alone`: a site's bare address, typed with its scheme, means its front page rather than the whole site."""
    if re.fullmatch(_REPOSITORY, name, re.I):
        return Followed(kind="repository", name=re.split("[: ]", name)[-1])
    has_scheme = "://" in name
    try:
        address = urlsplit(name if has_scheme else f"https://{name}")
    except ValueError:
        address = None
    if not address or not address.hostname:
        raise WatchError(translate("{name} is not a web address that I can read.", name=name))
    host, path = address.hostname.removeprefix("www."), address.path.strip("/")
    if host == "github.com" and re.fullmatch(r"[\w.-]+/[\w.-]+(/releases)?", path):
        return Followed(kind="repository", name="/".join(path.split("/")[:2]).removesuffix(".git"))
    if path or address.query or (has_scheme and page_alone):
        return Followed(kind="address", name=address.geturl())
    return Followed(kind="site", name=host)
