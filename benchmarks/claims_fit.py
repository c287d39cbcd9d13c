"""Fits the claim check's weights on one half of a set of claims, and reports on the other.

A set of short passages fits the weights for those, and a set of whole pages the weights for pages.
"""

import asyncio
import json
from pathlib import Path
from statistics import mode

import numpy as np
from sklearn.linear_model import LogisticRegression

from agent.evidence.entailment import WEIGHTS, measure_claim, size_of
from agent.evidence.options import EvidenceOptions
from agent.inference.calls import Inference
from benchmarks.offline import Memory, RememberingWorker, arguments, is_held_out
from bot.scoring.rows import load


def figures(passed: np.ndarray, gold: np.ndarray) -> dict[str, float]:
    return {
        "precision": round(float(np.mean(gold[passed] == "supported")), 3),
        "recall": round(float(np.mean(passed[gold == "supported"])), 3),
    }


async def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--cache", type=Path, help="a file in which to keep model outputs between runs")
    parser.add_argument("--precision", type=float, default=0.85, help="to reach on the fitted half, which flatters")
    args = parser.parse_args()
    rows = [row for row in load(args.data / "claims.jsonl")[: args.size] if row["gold"] != "partial"]
    options, size = EvidenceOptions(), mode(size_of(row["evidence"]) for row in rows)
    rows, names = [row for row in rows if size_of(row["evidence"]) == size], sorted(WEIGHTS[size].keys() - {"bias"})
    inference = Inference(options, RememberingWorker(options, Memory(args.cache)))
    measurements = await asyncio.gather(
        *(measure_claim(inference, row["claim"], row["evidence"], size) for row in rows)
    )
    await inference.worker.close()

    gold = np.array([row["gold"] for row in rows])
    # Pairs with the same claim stay in one half.
    held_out = np.array([is_held_out(row["claim"]) for row in rows])
    open_ = np.array([measured.signals is not None for measured in measurements])
    signals = np.array([[(measured.signals or {}).get(name, 0) for name in names] for measured in measurements])
    fitted_on = open_ & ~held_out
    weights = LogisticRegression().fit(signals[fitted_on], gold[fitted_on] == "supported").coef_[0].round(2)
    scores = np.where(open_, signals @ weights, -np.inf)
    curve = {cut: figures(scores[~held_out] >= cut, gold[~held_out]) for cut in np.unique(scores[fitted_on])}
    cut = min(cut for cut, found in curve.items() if found["precision"] >= args.precision)
    fitted = {"bias": round(-float(cut), 2), **dict(zip(names, weights.tolist(), strict=True))}
    print(
        json.dumps(
            {size: fitted, "fitted_half": curve[cut], "held_out": figures(scores[held_out] >= cut, gold[held_out])}
        )
    )


if __name__ == "__main__":
    asyncio.run(main())
