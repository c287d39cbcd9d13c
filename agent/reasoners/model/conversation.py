"""One conversation with the model: the run's own, or that of a part of deep research.

It is only ever appended to, which keeps the cache and the model's thinking valid. When it outgrows its room, another
begins from a digest of it.
"""

import json
from collections.abc import Iterable, Iterator
from itertools import chain, zip_longest

from agent.evidence.overrides import RETRACTED, REVISED
from agent.evidence.wording import labelled
from agent.llm.chat import Json, text_block
from agent.llm.metering import BYTES_PER_TOKEN, estimate_tokens
from agent.llm.prompts import as_data, render
from agent.reasoners.model.earlier import earlier_evidence, earlier_reports
from agent.reasoners.model.results import Display
from agent.research.actions import Result, Round
from agent.research.limits import made_progress
from agent.research.state import State

FILLED = 0.6
"""Of its room, by the message that begins a conversation anew."""
THREAD_SHARE = 0.25
OLDER_EVIDENCE_TOKENS = 8000
"""Beyond the last report's. The rest can be cited by its numbers in the reports."""
UNFINISHED_PASSAGES = 12
PASSAGE_FRAME = 70
"""Tokens for a passage's share of its page's tag."""


class Conversation:
    def __init__(self, state: State, part: str) -> None:
        self._state, self.part = state, part
        self.rounds = [round_ for round_ in state.rounds if round_.part == part]
        decisions = [round_.decision for round_ in self.rounds]
        self._decisions = decisions[max((n for n, one in enumerate(decisions) if one.begins_anew), default=0) :]

    @property
    def must_answer(self) -> bool:
        state = self._state
        has_had_its_share = self.part and not state.parts[self.part].rounds_left
        return bool(state.ending or has_had_its_share or (state.retells and state.intent.sure))

    def next_messages(self, room: float) -> tuple[list[Json], list[int]]:
        """All messages for the next call, within so many tokens, and the passages that the last one adds."""
        history = [message for decision in self._decisions for message in decision.transcript]
        if history:
            shown = {number for decision in self._decisions for number in decision.shown}
            display = Display(self._state, shown)
            messages = [*history, self._message(self._tool_results(self.rounds[-1], history[-1], display), display)]
            if estimate_tokens(messages) <= room:
                return messages, sorted(display.shown - shown)
        blocks, display = self._opening(room * (FILLED if history else 0.9), is_anew=bool(history))
        return [self._message(blocks, display)], sorted(display.shown)

    def _message(self, blocks: list[Json], display: Display) -> Json:
        state, last = self._state, self.rounds[-1] if self.rounds else None
        status = render(
            __package__,
            "status",
            state=state,
            part=state.parts.get(self.part),
            must_answer=self.must_answer,
            retracted=display.labelled_as(RETRACTED),
            revised=display.labelled_as(REVISED),
            added_nothing=bool(not self.part and last and last.decision.actions and not made_progress(state, last)),
        )
        return {"role": "user", "content": [*blocks, text_block(status)]}

    def _tool_results(self, round_: Round, reply: Json, display: Display) -> list[Json]:
        reply_errors = round_.decision.reply_errors
        by_code = [block for result in round_.results if not result.action.call_id for block in display.blocks(result)]
        feedback = [*map(text_block, round_.feedback), *by_code]
        blocks = []
        for call in (block for block in reply["content"] if block["type"] == "tool_use"):
            results = [result for result in round_.results if result.action.call_id == call["id"]]
            content = [block for result in results for block in display.blocks(result)]
            if call["id"] in reply_errors:
                content = [text_block(reply_errors[call["id"]])]
            elif call["name"] == "answer":
                content, feedback = feedback, []
            elif call["name"] == "plan":
                evidence = display.passages(chain(*self._parts_evidence()))
                content = [text_block(self._findings()), *([text_block(evidence)] if evidence else [])]
            failed = call["id"] in reply_errors or (bool(results) and all(map(_is_error, results)))
            block = {
                "type": "tool_result",
                "tool_use_id": call["id"],
                "content": content or [text_block("Nothing new.")],
            }
            blocks.append(block | ({"is_error": True} if failed else {}))
        return [*blocks, *feedback, *([text_block(reply_errors[""])] if "" in reply_errors else [])]

    def _opening(self, room: float, is_anew: bool) -> tuple[list[Json], Display]:
        """The task, the last round's results, and then as much of the earlier evidence as fits."""
        state, display = self._state, Display(self._state)
        blocks = [text_block(self._task(room * THREAD_SHARE))]
        if is_anew:
            blocks.append(text_block(self._work_so_far(room * THREAD_SHARE)))
        unshown: list[Result] = []
        for result in self.rounds[-1].results if self.rounds else []:
            trial = Display(state, display.shown)
            shown = trial.blocks(result)
            if estimate_tokens([blocks, shown]) > room * (0.7 if is_anew else 1):
                unshown.append(result)
                continue
            shown[0]["text"] = ("" if is_anew else "Given with the question: ") + shown[0]["text"]
            blocks, display = blocks + shown, trial
        wanted = self._most_wanted(unshown, display, is_anew)
        fitting = list(self._within(wanted, room - estimate_tokens(blocks)))
        if evidence := display.passages(fitting):
            blocks.append(text_block(f"Evidence from earlier work, which you may cite:\n{evidence}"))
        if hidden := [f"{result.action.kind} {as_data(result.action)}" for result in unshown]:
            blocks.append(text_block(f"There was room for only the best passages of: {'; '.join(hidden)}"))
        cited = () if self.part else chain(*earlier_evidence(state))
        if left_out := len({*wanted, *cited} - display.shown):
            told = f"{left_out} more passages are not shown. Their numbers hold; `read` a page to see more of it."
            blocks.append(text_block(told))
        return blocks, display

    def _task(self, room: float) -> str:
        state, request = self._state, self._state.request
        if self.part:
            return render(__package__, "part", state=state, part=self.part, given=_given_pages(state))
        discussion, left = list[str](), room * BYTES_PER_TOKEN / 2
        for message in reversed(request.discussion):
            if (left := left - len(message.encode())) < 0:
                break
            discussion.insert(0, message)
        return render(__package__, "task", state=state, discussion=discussion, earlier=earlier_reports(state, room))

    def _work_so_far(self, room: float) -> str:
        last, notes = self.rounds[-1], list[str]()
        for round_ in self.rounds:
            notes += filter(None, [round_.decision.reflection or round_.decision.thought])
            notes += [f"{r.action.kind} {r.action}{f': {r.failure.kind}' if r.failure else ''}" for r in round_.results]
        while notes and estimate_tokens(notes) > room:
            del notes[0]
        calls = [block for block in last.decision.transcript[-1]["content"] if block["type"] == "tool_use"]
        draft = next((json.dumps(c["input"], ensure_ascii=False) for c in calls if c["name"] == "answer"), "")
        problems = [*last.feedback, *last.decision.reply_errors.values()]
        findings = self._findings() if self._state.parts and not self.part else ""
        return render(__package__, "so_far", notes=notes, draft=draft, problems=problems, findings=findings)

    def _findings(self) -> str:
        return render(__package__, "findings", state=self._state, is_steered=self._is_steered())

    def _is_steered(self) -> bool:
        return not self._state.ending and not all(part.is_done for part in self._state.parts.values())

    def _parts_evidence(self) -> Iterator[list[int]]:
        """What each part cited. Of one that ended with no findings, the best that it had come upon."""
        for question, part in self._state.parts.items():
            if part.findings:
                cited = (number for finding in part.findings.findings for number in finding.passages)
                yield list(filter(self._state.has_passage, cited))
            elif part.failure or not self._is_steered():
                results = [
                    result for round_ in self._state.rounds if round_.part == question for result in round_.results
                ]
                yield _in_turn(map(self._best_first, results))[:UNFINISHED_PASSAGES]

    def _most_wanted(self, unshown: list[Result], display: Display, is_anew: bool) -> list[int]:
        state = self._state
        drafts = [round_.decision.draft for round_ in self.rounds if round_.decision.draft][-1:]
        wanted = [number for draft in drafts for finding in draft.findings for number in finding.passages]
        wanted += _in_turn(map(self._best_first, unshown))
        if not self.part:
            last, *older = earlier_evidence(state) or [[]]
            wanted += _in_turn(self._parts_evidence()) + last
            wanted += self._within(chain(*older), OLDER_EVIDENCE_TOKENS)
        if is_anew:
            wanted += _in_turn(self._best_first(result) for round_ in self.rounds[::-1] for result in round_.results)
        return [number for number in dict.fromkeys(wanted) if state.has_passage(number) and number not in display.shown]

    def _best_first(self, result: Result) -> list[int]:
        return sorted(result.passages, key=lambda number: -self._state.passage(number).score)

    def _within(self, numbers: Iterable[int], room: float) -> Iterator[int]:
        for passage in map(self._state.passage, numbers):
            room -= estimate_tokens([passage.heading, passage.title, passage.url, labelled(passage)]) + PASSAGE_FRAME
            if room < 0:
                return
            yield passage.number


def _in_turn(lists: Iterable[list[int]]) -> list[int]:
    """The first of each list, then the second of each, and so on."""
    return [number for numbers in zip_longest(*lists) for number in numbers if number]


def _is_error(result: Result) -> bool:
    return result.failure is not None and result.failure.kind != "repeated"


def _given_pages(state: State) -> list[tuple[str, str]]:
    urls = [url for round_ in state.rounds if not round_.part for result in round_.results for url in result.covered]
    given = {*state.user_addresses, *(page.url for page in state.request.documents)}
    return [(url, state.pages[url].title) for url in dict.fromkeys(urls) if url in given]
