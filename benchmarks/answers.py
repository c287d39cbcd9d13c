"""Runs `footnote ask --batch` with no model key against a saved web on loopback, and prints its scores as JSON."""

import json
import os
import resource
import subprocess
import sys
import tempfile
import threading
from pathlib import Path
from typing import Any

from benchmarks import frozenweb, score
from benchmarks.offline import arguments, is_held_out


def run_batch(command: list[str], rows: list[dict[str, Any]], settings: dict[str, str], out: Path | None) -> list[Any]:
    """Runs the real command on the rows. Of the caller's own settings, only those for inference reach it."""
    foreign = ("ANTHROPIC_", "OPENAI_", "SLACK_", "FOOTNOTE_")
    env = {k: v for k, v in os.environ.items() if not k.startswith(foreign) or k.startswith("FOOTNOTE_INFERENCE_")}
    with tempfile.TemporaryDirectory() as folder:
        batch, out = Path(folder, "batch.jsonl"), out or Path(folder, "out.jsonl")
        batch.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
        env |= settings | {"FOOTNOTE_DATA_DIR": folder, "FOOTNOTE_ENV_FILE": os.devnull}
        with out.open("wb") as output:
            program = Path(sys.executable).with_name("footnote")
            subprocess.run([program, *command, "--batch", batch], env=env, stdout=output, check=False)
        results = [json.loads(line) for line in out.read_bytes().splitlines()]
    if len(results) != len(rows):
        raise SystemExit(f"footnote {command[0]} gave {len(results)} results for {len(rows)} rows")
    return results


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--latency", type=float, default=0.2, help="seconds added to each search and page")
    parser.add_argument("--jobs", type=int, default=1, help="questions at once")
    parser.add_argument("--out", type=Path, help="keep the reports in this file")
    args = parser.parse_args()
    rows = frozenweb.load(args.data / "questions.jsonl")[: args.size]
    asked = [{key: row[key] for key in ("id", "question", "as_of") if key in row} for row in rows]
    with frozenweb.FrozenWeb(frozenweb.load(args.data / "web.jsonl.gz"), latency=args.latency) as web:
        threading.Thread(target=web.serve_forever, daemon=True).start()
        settings = {"SEARCH": "searxng", "SEARXNG_URL": web.url, "PROXY": web.url, "HOST_RATE": "100"}
        settings = {f"FOOTNOTE_{name}": value for name, value in settings.items()}
        reports = run_batch(["ask", "--jobs", str(args.jobs)], asked, settings, args.out)
        web.shutdown()
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    held_out = [report for report in reports if is_held_out(report["id"])]
    result = {
        "all": score.answers(args.data, reports),
        "held_out": score.answers(args.data, held_out) if held_out else None,
        "failed": sum(report["status"] == "failed" for report in reports),
        "cpu_seconds_a_question": round((used.ru_utime + used.ru_stime) / len(rows), 2),
        "peak_megabytes": used.ru_maxrss // (1024**2 if sys.platform == "darwin" else 1024),
    }
    print(json.dumps(result))


if __name__ == "__main__":
    main()
