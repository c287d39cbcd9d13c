"""Runs `footnote check --batch` with no model key, and prints its scores as JSON."""

import json
from pathlib import Path

from benchmarks import frozenweb, score
from benchmarks.answers import run_batch
from benchmarks.offline import arguments, is_held_out


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--out", type=Path, help="keep the verdicts in this file")
    args = parser.parse_args()
    rows = frozenweb.load(args.data / "claims.jsonl")[: args.size]
    pairs = [{key: row[key] for key in ("id", "claim", "evidence")} for row in rows]
    verdicts = run_batch(["check"], pairs, {}, args.out)
    held_out = {row["id"] for row in rows if is_held_out(row["claim"])}
    halves = {"all": verdicts, "held_out": [verdict for verdict in verdicts if verdict["id"] in held_out]}
    print(json.dumps({name: score.claims(args.data, part) for name, part in halves.items()}))


if __name__ == "__main__":
    main()
