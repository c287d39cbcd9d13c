import asyncio
import json

from agent.research.actions import Decision
from standins.model_player import call


class Checkpoints:
    """Runs later branches first, and replays what it has kept."""

    def __init__(self):
        self.kept, self.position = [], 0

    async def run(self, name, branches):
        if self.position == len(self.kept):
            tasks = [asyncio.ensure_future(branch()) for branch in reversed(branches)]
            self.kept.append((name, (await asyncio.gather(*tasks))[::-1]))
        kept_name, results = self.kept[self.position]
        assert (kept_name, len(results)) == (name, len(branches))
        self.position += 1
        return results


def test_a_replay_gives_the_same_report_and_touches_nothing(any_reasoner):
    any_reasoner.publish_founding()
    question, steps = "When was Acme Robotics founded, and how many people does it employ?", Checkpoints()
    first = any_reasoner.ask(question, host={"steps": steps})
    any_reasoner.reset_traffic()
    steps.position = 0
    assert any_reasoner.ask(question, host={"steps": steps, "clock": lambda: 1 / 0}) == first
    assert (
        any_reasoner.web.requests
        == any_reasoner.web.queries
        == any_reasoner.model.requests
        == any_reasoner.progress
        == []
    )


def test_reply_errors_keep_their_stored_name(harness):
    harness.use_model(call("guess"), call("answer", status="not_found"))
    steps = Checkpoints()
    harness.ask(host={"steps": steps})
    stored = next(json.loads(results[0])["value"] for name, results in steps.kept if name == "decide")
    assert Decision.model_validate(stored).reply_errors == stored["complaints"] != {}
