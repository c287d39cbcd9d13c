"""How well the local classifier reads messages that it was not fitted to: python -m benchmarks.intents FILE [--wrong]

FILE has a message a line, with tabs between its kind, its place, 1 if it is addressed to Footnote, and its text.
"""

import argparse
import json
from pathlib import Path

from agent.intent.local import UNANSWERED, read_locally
from agent.intent.situation import Situation
from agent.report import Matrix, Report

_ANSWER = Report(question="", status="answered", answer="", stop_reason="reasoner_finished")
_TABLE = _ANSWER.model_copy(update={"matrix": Matrix(subjects=[], aspects=[], cells=[])})
PLACES = {
    "top": {},
    "talk": {"in_discussion": True},
    "answer": {"history": [_ANSWER]},
    "table": {"history": [_TABLE]},
    "digest": {"history": [_ANSWER], "under_digest": True},
    "working": {"working_on": "a question"},
}


def measure(path: Path, show_wrong: bool = False) -> dict[str, float]:
    """A kind is right only if it is the labelled one, although many confusions lead to the same reply."""
    right, replies = [], []
    for line in path.read_text(encoding="utf-8").splitlines():
        kind, place, addressed, text = line.split("\t")
        read = read_locally(text, Situation(addressed=addressed == "1", watches=[(1, "")], **PLACES[place]))
        right.append(read.kind == kind)
        if kind == "chatter" and addressed == "0":
            replies.append(read.kind not in UNANSWERED)
        if show_wrong and read.kind != kind:
            print(read.kind, line, sep="\t")
    shares = {"right": sum(right) / len(right), "chatter_answered": sum(replies) / len(replies)}
    return {"n": len(right), "chatter": len(replies)} | {name: round(share, 3) for name, share in shares.items()}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--wrong", action="store_true", help="print the messages that were misread")
    arguments = parser.parse_args()
    print(json.dumps(measure(arguments.file, arguments.wrong)))
