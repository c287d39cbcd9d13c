"""A mechanical player of the model's part. It proves plumbing, and says nothing of how Claude would answer."""

import json
import re
from dataclasses import dataclass

from agent.audit.facts import fact_likeness
from agent.intent.local import read_locally
from agent.intent.situation import Situation
from agent.report import Matrix, Report
from standins.model_rules import walk

FILLER = {"the", "and", "what", "which", "who", "how", "when", "does", "did", "was", "are", "for", "much", "many"}


def call(tool, **arguments):
    return {"type": "tool_use", "name": tool, "input": arguments}


def say(text):
    return {"type": "text", "text": text}


def searched(query, results):
    """A turn of Claude's own web search. `results` is a list, or an error object."""
    return [
        {"type": "server_tool_use", "id": "srvtoolu_1", "name": "web_search", "input": {"query": query}},
        {"type": "web_search_tool_result", "tool_use_id": "srvtoolu_1", "content": results},
        say("Done."),
    ]


def answer(*statements, status="answered", **more):
    """Statements are (text, passages) pairs or whole dictionaries."""
    rows = [s if isinstance(s, dict) else {"text": s[0], "passages": s[1]} for s in statements]
    return call("answer", status=status, statements=rows, **more)


def words(text):
    return {word.removesuffix("s") for word in re.findall(r"[a-z0-9]{3,}|\d+|[\u4e00-\u9fff]", text.lower())} - FILLER


@dataclass
class Seen:
    """One request, in the Messages API's shape, as a script or the player reads it."""

    body: dict

    @property
    def text(self):
        return _text_of(self.body["messages"])

    @property
    def last(self):
        return _text_of(self.body["messages"][-1])

    @property
    def is_judge(self):
        return '<claim id="' in self.text

    @property
    def is_intent(self):
        return "Decide what the message below asks of it" in self.text

    @property
    def is_search(self):
        return any(tool["name"] == "web_search" for tool in self.body.get("tools", []))

    @property
    def passages(self):
        """Each runs from its number to the next, or to the end of its page."""
        found = re.findall(r"^\[(\d+)\] (.*(?:\n(?!\[\d|</page>|Not shown|Links: ).*)*)", self.text, re.MULTILINE)
        return {int(number): re.sub(r"^#+ .*\n", "", text).replace("\n", " ") for number, text in found}

    def holding(self, fragment):
        """The numbers of the passages shown so far that contain some words."""
        return [number for number, text in self.passages.items() if fragment in text]

    def line(self, label):
        found = re.findall(rf"^{label}: (.*)$", self.text, re.MULTILINE)
        return found[-1] if found else ""


def _text_of(value):
    return "\n".join(node["text"] for node in walk(value) if node.get("type") == "text")


def reading(label, about="", terms="", watch=0, sure=True):
    return say(json.dumps({"label": label, "about": about, "terms": terms, "watch": watch, "sure": sure}))


def entries(*found):
    """An audit's, in order. Each is a finding, its passages, and perhaps a dictionary of more."""
    rows = [
        {"id": n, "passages": passages, "calculation": "", "reason": "", "finding": finding} | (more[0] if more else {})
        for n, (finding, passages, *more) in enumerate(found, 1)
    ]
    return say(json.dumps({"entries": rows}))


def _audited(seen, claim):
    verdict = _verdict(seen, 0, claim)
    if verdict["supporting"]:
        return "holds", verdict["supporting"]
    return "contradicted" if verdict["contradicting"] else "not_on_page", verdict["contradicting"]


def _reading(seen):
    """The local classifier's."""
    table = Matrix(subjects=[], aspects=[], cells=[]) if "Its comparison has" in seen.text else None
    earlier = Report(question="", status="answered", answer="", stop_reason="reasoner_finished", matrix=table)
    situation = Situation(
        history=[earlier] * ("has answered nothing" not in seen.text),
        in_discussion="Colleagues have written" in seen.text,
        working_on=seen.line("Research is under way on"),
        attachments=[names] if (names := seen.line("Attached to the message")) else [],
    )
    intent = read_locally(seen.line("Message"), situation)
    return reading(f"{intent.kind}.{intent.action}".rstrip("."), intent.about, sure=intent.sure)


def play(seen):
    if seen.is_intent:
        return [_reading(seen)]
    if seen.text.startswith("These statements are from one document"):
        stated = re.findall(r'<claim id="(\d+)">([^<]*)', seen.text)
        return [say(json.dumps({"facts": [int(n) for n, text in stated if fact_likeness(text) > 0]}))]
    if seen.text.startswith("A document cites the sources below"):
        return [entries(*(_audited(seen, claim) for claim in re.findall(r'<claim id="\d+">\n(.*)', seen.text)))]
    if seen.is_judge:
        return [say(json.dumps({"judgements": _judgements(seen.text)}))]
    if not seen.body.get("tools"):
        return [say("OK")]
    question = re.sub(r"\s*https?://\S+", "", seen.line("Question"))
    claims = re.findall(r"^\d+\. (.*)$", seen.text, re.MULTILINE) if "Fact-check these" in seen.text else []
    comparison = re.fullmatch(r"compare (.+) on (.+?)\W*", question, re.IGNORECASE)
    subjects, aspects = (re.split(r", | and ", part) for part in comparison.groups()) if comparison else ([], [])
    if re.fullmatch(r"(hi|hello|thanks)\W*", question, re.IGNORECASE):
        return [call("answer", status="unresearched", remark="Hello! What shall I look up?")]
    is_given = "Given with the question" in seen.text and seen.passages
    if len(seen.body["messages"]) == 1 and "Begin with `plan`" in seen.text and not (claims or comparison):
        return [call("plan", parts=[question[:300]])]
    if len(seen.body["messages"]) == 1 and not is_given and "Research has ended" not in seen.last:
        if comparison:
            return [call("compare", subjects=subjects, aspects=aspects)]
        earlier = " ".join(re.findall(r"(?<!^)\b[A-Z]\w+", seen.line("Earlier question")))
        goals = claims or [f"{question} {earlier}".strip()]
        return [say("I need sources for this."), *(call("search", query=goal[:400], goal=goal) for goal in goals)]
    if claims:
        return [call("answer", status="answered", verdicts=[_verdict(seen, n, c) for n, c in enumerate(claims, 1)])]
    if comparison:
        cells = [
            {"subject": s, "aspect": a, "value": best[0], "passages": best[1]}
            for s in subjects
            for a in aspects
            if (best := _best_sentence(seen, f"{s} {a}", enough=1))
        ]
        return [call("answer", status="answered", cells=cells)]
    best = _best_sentence(seen, " ".join([question, *re.findall(r"^The asker adds: (.*)", seen.text, re.MULTILINE)]))
    return [answer(best) if best else call("answer", status="not_found")]


def _best_sentence(seen, goal, enough=0.4):
    wanted = words(goal)
    sentences = [
        s for text in seen.passages.values() for s in re.split(r"(?<=[.。])\s+", text) if s.endswith((".", "。"))
    ]
    best = max(sentences, key=lambda sentence: len(wanted & words(sentence)), default="")
    if not best or len(wanted & words(best)) < enough * len(wanted):
        return None
    return best, [number for number, text in seen.passages.items() if words(best) <= words(text)]


def _verdict(seen, number, claim):
    verdicts = {n: _weigh(claim, text) for n, text in seen.passages.items()}
    return {
        "claim": number,
        "supporting": [n for n, verdict in verdicts.items() if verdict == "supported"],
        "contradicting": [n for n, verdict in verdicts.items() if verdict == "refuted"],
    }


def _weigh(claim, evidence):
    figures = {word for word in words(claim) if word.isdigit()}
    rest = words(claim) - figures
    if len(rest & words(evidence)) < 0.6 * len(rest):
        return "unsupported"
    return "supported" if figures <= words(evidence) else "refuted"


def _judgements(text):
    judgements = []
    for number, kind, claim, rest in re.findall(r'<claim id="(\d+)"( kind.*)?>\n(.*)\n((?:<evidence.*\n)*)', text):
        claim, pieces = claim.rpartition("whole or in part: ")[2], rest.splitlines()
        verdict = "supported" if kind or "Arithmetic checked" in rest or ">Picture " in rest else _weigh(claim, rest)
        backing = [n for n, piece in enumerate(pieces, 1) if _weigh(claim, piece) == verdict]
        judgements.append({"id": int(number), "backing": backing, "flaw": "", "verdict": verdict})
    return judgements
