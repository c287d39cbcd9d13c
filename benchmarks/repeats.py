"""How well a repeated question is told from another: python -m benchmarks.repeats FILE [--part NAME] [--wrong]

FILE has a pair a line, with tabs between its part, 1 if both ask the same, and the two questions.
"""

import argparse
import asyncio
import json
from collections import Counter
from pathlib import Path

from agent.evidence.finder import EvidenceFinder
from agent.evidence.options import EvidenceOptions
from agent.memory.same_question import is_same_question


async def measure(path: Path, only: str | None, show_wrong: bool) -> dict[str, Counter[str]]:
    finder, counts = EvidenceFinder(EvidenceOptions()), dict[str, Counter[str]]()
    try:
        for line in path.read_text(encoding="utf-8").splitlines():
            part, label, one, other = line.split("\t")
            if only in (None, part):
                matched, kind = await is_same_question(finder, one, other), "same" if label == "1" else "different"
                counts.setdefault(part, Counter()).update({kind: 1, f"{kind}_matched": int(matched)})
                if show_wrong and matched != (kind == "same"):
                    print(line)
    finally:
        await finder.close()
    return counts


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--part", help="measure only this part")
    parser.add_argument("--wrong", action="store_true", help="print the pairs that were misjudged")
    arguments = parser.parse_args()
    print(json.dumps(asyncio.run(measure(arguments.file, arguments.part, arguments.wrong))))
