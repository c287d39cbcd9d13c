"""Kills the real `footnote serve` at seeded random moments while Slack misbehaves, then audits every question.

python -m benchmarks.faults --kills 100 [--seed 1] [--postgres]
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path

from standins.kill_audit import VIOLATIONS
from standins.kill_drill import measure


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--postgres", action="store_true", help="each start is a new worker, which must take over")
    parser.add_argument("--keep", type=Path, help="a new folder in which to leave the log and the databases")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        result = measure(options.keep or folder, options.kills, options.seed, options.postgres)
    print(json.dumps(result, indent=2, sort_keys=True))
    sys.exit(any(result[name] for name in VIOLATIONS))


if __name__ == "__main__":
    main()
