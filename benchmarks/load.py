"""Times the real `footnote serve` with no model key and 0.2 s of web latency. Linux only.

python -m benchmarks.load idle|burst|soak|flood|engine|takeover [--size N] [--data FOLDER]

Questions are about made-up towers with three short pages each, or with --data from a saved web of real news.
"""

import argparse
import itertools
import json
import re
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from benchmarks import frozenweb
from benchmarks.load_rig import PATIENCE, Rig, spread
from standins.kill_audit import Records
from standins.postgres import shared_postgres
from standins.slack import StandinSlack
from standins.towers import TowerWeb, is_answer, is_spinning

LATENCY = 0.2
UNPACED = 1000
"""For the scenarios about the bot itself, in which Slack's allowance would otherwise be all that shows."""


def idle(rig, size=20):
    """One question at a time; then Stop, pressed as soon as it appears; then replies that mention nobody."""
    rig.start()
    asked, stops = [], []
    for _ in range(size):
        time.sleep(0.5)
        asked.append(rig.ask())
        rig.wait(asked[-1:])
    for _ in range(5):
        question = rig.ask()
        rig.slack.click(rig.slack.wait_for_reply(question, is_spinning), "Stop")
        pressed = time.monotonic()
        stops.append(rig.slack.wait_for_reply(question, is_answer).posted_at - pressed)
    timings, overheard = rig.timings(asked), []
    for question, text in zip(asked, itertools.cycle(["lunch at noon?", "shorter pls"])):
        time.sleep(0.5)
        overheard += rig.slack.say(text, thread=question).envelopes
    rig.slack.wait_for_acks(*overheard)
    acks = spread(envelope.ack_seconds for envelope in overheard)
    return timings | {"stop_seconds": spread(stops), "overheard_ack_seconds": acks}


def burst(rig, size=50):
    """Questions spread over five seconds and 25 channels, with Slack's rate limits enforced."""
    rig.slack.faults.enforce_rate_limits = True
    rig.start()
    asked, started, cpu = [], time.monotonic(), rig.cpu_seconds()
    for number in range(size):
        time.sleep(max(0, started + 5 * number / size - time.monotonic()))
        asked.append(rig.ask())
    rig.wait(asked)
    seconds, cpu = time.monotonic() - started, rig.cpu_seconds() - cpu
    rig.slack.wait_for(lambda: not any(rig.slack.find(message, is_spinning) for message in asked), PATIENCE)
    return rig.timings(asked) | {
        "all_answered_seconds": round(seconds, 1),
        "cpu_seconds_per_question": round(cpu / size, 2),
        "peak_megabytes": rig.megabytes("VmHWM"),
        "refused_by_slack_with_429": sum(call.error == "ratelimited" for call in rig.slack.calls),
    }


def soak(rig, size=500):
    """Four questions at a time: a fifth of them on the usual history, then all on ten times that history."""
    result = {}
    for name, history, windows in (("usual", 4 * size, 1), ("tenfold", 40 * size, 5)):
        stored = rig.store_history(name, history)
        rig.start(name, slack_pace=UNPACED)
        figures = [rig.timings(_steadily(rig, size // 5, 4)) | {"megabytes": rig.megabytes()} for _ in range(windows)]
        result[name] = {"stored_runs": history, "database_megabytes": stored, "windows": figures}
        rig.bot.stop()
    return result


def flood(rig, size=150):
    """One channel asks far more than its share of the queue holds, while others ask one question each."""
    rig.start(slack_pace=UNPACED)
    flooded = rig.slack.add_channel()
    asked = [rig.ask(channel=flooded) for _ in range(size)]
    rig.slack.wait_for(lambda: all(rig.slack.replies(message) for message in asked), PATIENCE)
    refused = [message for message in asked if rig.slack.find(message, "more questions waiting than I can take")]
    accepted = [message for message in asked if message not in refused]
    quiet = _steadily(rig, 3, 1)
    behind = len(rig.unanswered(accepted))
    rig.wait(accepted)
    return {
        "refused_politely": len(refused),
        "flood": rig.timings(accepted),
        "other_channels": rig.timings(quiet),
        "flood_still_open_when_the_others_were_answered": behind,
    }


def engine(rig, size=300):
    """Sums, which need no research: what the queue, the checkpoints and the outbox cost by themselves."""
    result = {}
    for name, url in (("sqlite", ""), ("postgresql", shared_postgres().new_database())):
        rig.start(name, slack_pace=UNPACED, database_url=url)
        started, cpu = time.monotonic(), rig.cpu_seconds()
        asked = _steadily(rig, size, 20, "What is 12 * 12?")
        result[name] = rig.timings(asked) | {
            "questions_per_second": round(size / (time.monotonic() - started), 1),
            "cpu_seconds_per_question": round((rig.cpu_seconds() - cpu) / size, 3),
        }
        rig.bot.stop()
    return result


def takeover(rig, size=20):
    """Two workers on PostgreSQL with the default settings; one is killed while it has runs under way."""
    url = shared_postgres().new_database()
    bots = [rig.start(name, database_url=url) for name in ("one", "two")]

    def runs_of(bot):
        worker = re.search(r'"worker": "([^"]+)"', bot.log)[1]
        return len(Records(bot).query(f"SELECT id FROM runs WHERE status = 'running' AND worker = '{worker}'"))

    asked = [rig.ask() for _ in range(size)]
    # Either worker may claim all the runs, so the one to kill cannot be chosen beforehand.
    doomed = rig.slack.wait_for(lambda: next((bot for bot in bots if runs_of(bot) >= 2), None))
    [rig.bot] = [bot for bot in bots if bot is not doomed]
    time.sleep(LATENCY)  # A run that is only claimed is started anew, not taken over.
    doomed.kill()
    killed, orphans = time.monotonic(), runs_of(doomed)
    rig.bot.wait_for_log("took_over")
    taken = time.monotonic()
    rig.wait(asked)
    return rig.timings(asked) | {
        "runs_of_the_dead_worker": orphans,
        "taken_over_seconds": round(taken - killed, 1),
        "all_answered_seconds": round(time.monotonic() - killed, 1),
    }


def _steadily(rig, count, at_once, text=None):
    asked, waiting = [], []
    for _ in range(count):
        asked.append(rig.ask(text))
        waiting = rig.wait([*waiting, asked[-1]], leaving=at_once - 1)
    rig.wait(waiting)
    return asked


def _web(stack, data):
    """The settings that lead to it, and a source of questions."""
    towers = stack.enter_context(TowerWeb(latency=LATENCY))
    if data is None:
        return towers.env(), lambda: towers.add_tower().question
    command = [sys.executable, frozenweb.__file__, data / "web.jsonl.gz", "--port", "0", "--latency", str(LATENCY)]
    server = stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
    stack.callback(server.terminate)
    url = re.search(r"http://\S+", server.stdout.readline())[0]
    questions = [json.loads(line)["question"] for line in (data / "questions.jsonl").read_text().splitlines()]
    return towers.env() | {"FOOTNOTE_SEARXNG_URL": url, "FOOTNOTE_PROXY": url}, itertools.cycle(questions).__next__


def main():
    scenarios = {scenario.__name__: scenario for scenario in (idle, burst, soak, flood, engine, takeover)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("scenario", choices=scenarios)
    parser.add_argument("--size", type=int, help="the number of questions")
    parser.add_argument("--data", type=Path, help="the folder with questions.jsonl and web.jsonl.gz")
    parser.add_argument("--keep", type=Path, help="a new folder in which to leave the logs and the databases")
    options = parser.parse_args()
    with ExitStack() as stack:
        folder = options.keep or stack.enter_context(tempfile.TemporaryDirectory())
        rig = Rig(stack, folder, stack.enter_context(StandinSlack()), *_web(stack, options.data))
        result = scenarios[options.scenario](rig, *filter(None, [options.size]))
    print(json.dumps({options.scenario: result}, indent=2))


if __name__ == "__main__":
    main()
