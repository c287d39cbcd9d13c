"""A change to what a watch is about. It keeps whatever it does not name."""

from typing import Literal

from pydantic import BaseModel

from agent.digests.figures.condition import Condition
from agent.digests.subject import MAX_FOLLOWED, MAX_TOPIC, Followed, Subject
from agent.text.messages import translate
from bot.watches.errors import WatchError

MAX_UNLIKE = 50
"""Beyond it, the oldest headlines are forgotten."""

Part = Literal["focus", "sources", "exclusions", "condition"]
EVERYTHING: frozenset[Part] = frozenset({"focus", "sources", "exclusions", "condition"})


class Amendment(BaseModel, frozen=True):
    focus: str = ""
    papers_only: bool = False
    followed: list[Followed] = []
    only_followed: bool = False
    left_out: list[Followed] = []
    left_out_words: list[str] = []
    unlike: list[str] = []
    """Headlines of stories that people want less of."""
    condition: Condition | None = None
    rows: list[str] = []
    columns: list[str] = []
    let_in: list[str] = []
    """Sites and words that are no longer to be left out."""
    undone: frozenset[Part] = frozenset()

    @classmethod
    def to(cls, subject: Subject) -> "Amendment":
        """What asking for this subject changes in a watch that has it already."""
        return cls(**{name: value for name, value in subject if name in cls.model_fields})

    def applied_to(self, subject: Subject) -> Subject:
        new = self._undone(subject)
        new.focus, new.papers_only = self.focus or new.focus, self.papers_only or new.papers_only
        new.unlike = list(dict.fromkeys([*new.unlike, *self.unlike]))[-MAX_UNLIKE:]
        if self.rows or self.columns:
            new.rows, new.columns = self.rows, self.columns
        if condition := self.condition:
            figure = condition.figure or (new.condition.figure if new.condition else "")
            new.condition = condition.model_copy(update={"figure": figure})
        if self.only_followed:
            new.followed, new.only_followed = [], True
        new.followed = _sources(new.followed, self.followed, without=self.left_out)
        new.left_out = _sources(new.left_out, self.left_out, without=self.followed)
        words = {word.casefold(): word for word in [*self.left_out_words, *new.left_out_words]}
        ordered = dict.fromkeys(word.casefold() for word in [*new.left_out_words, *self.left_out_words])
        new.left_out_words = [words[word] for word in ordered if word != self.focus.casefold()]
        _check(new)
        return new

    def _undone(self, subject: Subject) -> Subject:
        new = subject.model_copy(deep=True)
        if "focus" in self.undone:
            new.focus, new.papers_only, new.unlike, new.rows, new.columns = "", False, [], [], []
        if "sources" in self.undone and new.only_followed and new.topic:
            new.followed, new.only_followed = [], False
        if "exclusions" in self.undone:
            new.left_out, new.left_out_words = [], []
        if "condition" in self.undone:
            new.condition = None
        for name in self.let_in:
            if name.casefold() not in map(str.casefold, [*(one.name for one in new.left_out), *new.left_out_words]):
                raise WatchError(translate("That watch does not leave out “{name}”.", name=name))
            new.left_out = [one for one in new.left_out if one.name.casefold() != name.casefold()]
            new.left_out_words = [word for word in new.left_out_words if word.casefold() != name.casefold()]
        return new


def _sources(own: list[Followed], added: list[Followed], without: list[Followed]) -> list[Followed]:
    by_name = {source.name.casefold().rstrip("/"): source for source in [*own, *added]}
    return [source for source in by_name.values() if source not in without]


def _check(subject: Subject) -> None:
    if not subject.followed and (subject.only_followed or not subject.topic):
        raise WatchError(translate("That would leave the watch nothing to check."))
    if max(len(subject.followed), len(subject.left_out)) > MAX_FOLLOWED:
        raise WatchError(
            translate("A watch can follow up to {most} sources, and leave out as many.", most=MAX_FOLLOWED)
        )
    if max(len(subject.focus), sum(map(len, subject.left_out_words))) > MAX_TOPIC:
        raise WatchError(translate("Those are too many words. Keep them within {most} characters.", most=MAX_TOPIC))


def refuse_misfits(subject: Subject, is_answer: bool) -> None:
    """What a kind of watch would ignore is refused, so that no confirmation promises it."""
    filters_news = subject.papers_only or subject.left_out_words or subject.unlike
    if subject.audit:
        narrows = filters_news or subject.focus or subject.condition or subject.left_out or subject.deep
        if narrows or len(subject.followed) > len(subject.addresses[:1]):
            raise WatchError(
                translate("A watched audit checks every cited claim of one document. Only its schedule can change.")
            )
    elif is_answer and (filters_news or subject.focus or subject.followed):
        raise WatchError(
            translate("A watched answer has no news to filter. It can leave out sites, or have a condition.")
        )
    if subject.deep and (filters_news or subject.condition):
        raise WatchError(translate("A recurring report can have a focus, and follow or leave out sites, but no more."))
    if subject.condition and (filters_news or subject.focus):
        raise WatchError(
            translate(
                "A watch on a figure has no news to filter. For both, make two watches, and name the figure in the "
                "second."
            )
        )
    if subject.condition and any(source.kind == "repository" for source in subject.followed):
        raise WatchError(translate("Of a repository I follow only releases. For a figure, give a page that shows it."))
    if subject.condition and len(subject.addresses) > 1:
        raise WatchError(translate("A watch on a figure follows one page. Make a watch for each."))
