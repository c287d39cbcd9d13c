"""Fits the claim check's weights and threshold on one half of the claims, and reports on the other."""

import asyncio
import json
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from agent.evidence.entailment import WEIGHTS, measure_claim
from agent.evidence.options import EvidenceOptions
from agent.inference.calls import Inference
from benchmarks import frozenweb
from benchmarks.answers_offline import RememberingWorker, arguments, is_held_out

PRECISION_AIMED_AT = 0.87
"""A little above what is promised, since a threshold flatters the half that it was chosen on."""


def figures(passed: np.ndarray, gold: np.ndarray) -> dict[str, float]:
    return {
        "precision": round(float(np.mean(gold[passed] == "supported")), 3),
        "recall": round(float(np.mean(passed[gold == "supported"])), 3),
        "refuted_let_through": round(float(np.mean(passed[gold == "refuted"])), 3),
    }


async def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--cache", type=Path, help="a file in which to keep model outputs between runs")
    args = parser.parse_args()
    rows = frozenweb.load(args.data / "claims.jsonl")[: args.size]
    rows = [row for row in rows if row["gold"] != "partial"]
    options = EvidenceOptions()
    inference = Inference(options, RememberingWorker(options, args.cache))
    measurements = await asyncio.gather(*(measure_claim(inference, row["claim"], row["evidence"]) for row in rows))
    await inference.worker.close()

    gold = np.array([row["gold"] for row in rows])
    # Pairs with the same claim stay in one half.
    held_out = np.array([is_held_out(row["claim"]) for row in rows])
    open_ = np.array([measured.signals is not None for measured in measurements])
    signals = np.array([[(measured.signals or {}).get(name, 0) for name in WEIGHTS] for measured in measurements])
    fitted_on = open_ & ~held_out
    weights = LogisticRegression().fit(signals[fitted_on], gold[fitted_on] == "supported").coef_[0].round(2)
    scores = np.where(open_, signals @ weights, -np.inf)
    curve = {cut: figures(scores[~held_out] >= cut, gold[~held_out]) for cut in np.unique(scores[fitted_on])}
    precise = min(cut for cut, found in curve.items() if found["precision"] >= PRECISION_AIMED_AT)
    generous = max(cut for cut, found in curve.items() if found["recall"] >= 0.5 or cut == min(curve))
    result = {
        "weights": dict(zip(WEIGHTS, weights.tolist(), strict=True)),
        "threshold": round(float(precise), 2),
        "fitted_half": curve[precise],
        "held_out": figures(scores[held_out] >= precise, gold[held_out]),
        "held_out_when_set_for_half_recall": figures(scores[held_out] >= generous, gold[held_out]),
    }
    print(json.dumps(result))


if __name__ == "__main__":
    asyncio.run(main())
