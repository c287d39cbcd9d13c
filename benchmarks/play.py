"""Lets a person or another model play Claude's part, from Footnote's exact requests alone, on a saved web.

    python -m benchmarks.play ask GAME WEB.jsonl "question" [--after EARLIER_GAME] [--as-of DATE]
    python -m benchmarks.play reply GAME NUMBER < reply.json
    python -m benchmarks.play sum GAME...

GAME is a new folder. `ask` and `reply` print each request that waits, without what an earlier one already showed, and
at last the report. A reply is a JSON list of {"tool": NAME, "input": {...}} and strings, or for the judge its JSON.
This shows what blocks a capable model. It says nothing of Claude's accuracy, and counts no tokens for thinking.
"""

import argparse
import asyncio
import base64
import json
import subprocess
import sys
import threading
import time
from itertools import count
from pathlib import Path

from agent import Report, Request, Researcher, ResearchOptions
from agent.intent.syntax import split_depth
from agent.request import Limits
from bot.export import export_report
from bot.scoring.rows import load
from bot.scoring.saved_web import FrozenWeb
from standins.model import KEY, StandinModel
from standins.model_player import call, say
from standins.model_rules import walk

PATIENCE = 7200
IMAGE_CHARACTERS = 4 * 2500
"""What a large picture costs, at the stand-in's four characters a token."""


class Game(StandinModel):
    def __init__(self, folder):
        super().__init__(player=self._wait_for_reply)
        self._folder, self._numbers, self._seen, self._turn = folder, count(1), {}, threading.Lock()

    def count_tokens(self, body, content):
        body = json.loads(json.dumps(body))
        for node in walk(body):
            if node.get("type") == "base64":
                node["data"] = "x" * IMAGE_CHARACTERS
        return super().count_tokens(body, content)

    def _wait_for_reply(self, seen):
        with self._turn:
            number = next(self._numbers)
            (draft := self._folder / "draft").write_text("\n".join(self._lines(seen.body, number)))
            draft.rename(self._folder / f"{number}.request")
        while not (reply := self._folder / f"{number}.reply").exists():
            time.sleep(0.1)
        given = json.loads(reply.read_text())
        if isinstance(given, dict):
            return [say(json.dumps(given))]
        return [say(part) if isinstance(part, str) else call(part["tool"], **part["input"]) for part in given]

    def _lines(self, body, number):
        opening = json.dumps([block.get("text") for block in body["messages"][0]["content"]])
        first = self._seen.setdefault(opening, number) if len(body["messages"]) > 1 else number
        self._seen[opening] = first
        yield f"===== REQUEST {number}, to {body['model']}, " + (f"goes on from {first}" if first < number else "new")
        if (tools := json.dumps(body.get("tools"))) not in self._seen and body.get("tools"):
            self._seen[tools] = number
            yield f"SYSTEM:\n{body['system'][0]['text']}\nTOOLS:\n{tools}\nUSER:"
        for at, node in enumerate(walk(body["messages"][-1])):
            if node.get("type") == "tool_result":
                yield f"--- tool result{' (error)' * node.get('is_error', False)}"
            elif node.get("type") == "text":
                yield node["text"]
            elif node.get("type") == "base64":
                picture = self._folder / f"{number}-{at}.{node['media_type'].partition('/')[2]}"
                picture.write_bytes(base64.b64decode(node["data"]))
                yield f"(picture: {picture})"


async def research(args):
    web = FrozenWeb(load(args.web), today=args.as_of)
    threading.Thread(target=web.serve_forever, daemon=True).start()
    depth, question = split_depth(args.question)
    earlier = json.loads((args.after / "thread.json").read_text()) if args.after else []
    history = [Report.model_validate(report) for report in earlier]
    limits = Limits(seconds=PATIENCE)
    request = Request(question=question, depth=depth or "standard", as_of=args.as_of, history=history, limits=limits)
    with Game(args.game) as model:
        settings = {"search": ["searxng"], "searxng_url": web.url, "proxy": web.url, "host_rate": 100}
        settings |= {"anthropic_api_key": KEY, "anthropic_base_url": model.url, "model_timeout": PATIENCE}
        async with Researcher(ResearchOptions(**settings)) as researcher:
            report = await researcher.research(request)
    (args.game / "thread.json").write_text(json.dumps([*earlier, report.model_dump(mode="json")]))
    refused = "".join(f"\nThe API would have refused a request: {why}" for why in model.rejected)
    (args.game / "draft").write_text(f"===== REPORT\n{export_report(report, 'md')[1].decode()}{report.usage}{refused}")
    (args.game / "draft").rename(args.game / "report")


def show_next(game):
    """Requests that have not been shown, once the run waits for them."""
    while not (game / "report").exists():
        time.sleep(0.5)
        waiting = [path for path in game.glob("*.request") if not path.with_suffix(".reply").exists()]
        if "Traceback" in (log := (game / "log").read_text()):
            sys.exit(log)
        if waiting:
            time.sleep(1)
            for path in sorted(game.glob("*.request"), key=lambda path: int(path.stem)):
                if not path.with_suffix(".shown").exists():
                    path.with_suffix(".shown").touch()
                    print(f"{path.read_text()}\n(end of {path})\n")
            return
    print((game / "report").read_text())


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    commands = parser.add_subparsers(dest="command", required=True)
    ask, reply = commands.add_parser("ask"), commands.add_parser("reply")
    for command in (ask, reply):
        command.add_argument("game", type=Path)
    ask.add_argument("web", type=Path)
    ask.add_argument("question")
    ask.add_argument("--after", type=Path)
    ask.add_argument("--as-of")
    ask.add_argument("--here", action="store_true", help=argparse.SUPPRESS)
    reply.add_argument("number", type=int)
    commands.add_parser("sum").add_argument("games", type=Path, nargs="+")
    args = parser.parse_args()
    if args.command == "sum":
        for game in args.games:
            last = json.loads((game / "thread.json").read_text())[-1]
            print(json.dumps({key: last[key] for key in ("question", "status", "reasoner", "usage")}))
    elif args.command == "reply":
        (draft := args.game / "reply").write_text(json.dumps(json.load(sys.stdin)))
        draft.rename(args.game / f"{args.number}.reply")
        show_next(args.game)
    elif args.here:
        asyncio.run(research(args))
    else:
        args.game.mkdir(parents=True)
        with (args.game / "log").open("w") as log:
            again = [sys.executable, "-m", "benchmarks.play", *sys.argv[1:], "--here"]
            subprocess.Popen(again, stdin=subprocess.DEVNULL, stdout=log, stderr=log, start_new_session=True)
        show_next(args.game)


if __name__ == "__main__":
    main()
