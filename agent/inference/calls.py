"""The local models as typed calls, each choosing its model by the language of the text."""

from typing import TYPE_CHECKING

from agent.inference.options import InferenceOptions
from agent.inference.predictions import Entailment, Span
from agent.inference.worker import InferenceWorker
from agent.text import all_english

if TYPE_CHECKING:
    import numpy as np

LONGEST_QUERY = 400
LONGEST_TEXT = 2000


class Inference:
    def __init__(self, options: InferenceOptions, worker: InferenceWorker | None = None) -> None:
        self.options = options
        self.worker = worker or InferenceWorker(options)

    async def rank(self, goal: str, texts: list[str]) -> list[float]:
        """Log-odds that each text is relevant. One model judges them all, so that they can be compared."""
        english = all_english([goal], texts)
        name = self.options.ranking_model if english else self.options.multilingual_ranking_model
        return await self.worker.run("rank", name, [(_query(goal), _text(text)) for text in texts])

    async def embed(self, texts: list[str], english: bool = False) -> "np.ndarray":
        """`english` forces the English model, for texts too short to show their language, such as names."""
        import numpy as np

        english = english or all_english([], texts)
        name = self.options.embedding_model if english else self.options.multilingual_embedding_model
        rows = await self.worker.run("embed", name, [_text(text) for text in texts])
        return np.stack(rows) if rows else np.zeros((0, 0), dtype=np.float32)

    async def read(self, question: str, texts: list[str]) -> list[list[Span]]:
        """The likeliest answer spans in each text. English only."""
        return await self.worker.run("read", self.options.answer_model, [(_query(question), _text(t)) for t in texts])

    async def entail(self, pairs: list[tuple[str, str]]) -> list[Entailment]:
        """Each pair is a premise and a claim."""
        english = all_english([text for pair in pairs for text in pair], [])
        name = self.options.entailment_model if english else self.options.multilingual_entailment_model
        return await self.worker.run("entail", name, [(_text(premise), _text(claim)) for premise, claim in pairs])


def _text(text: str, limit: int = LONGEST_TEXT) -> str:
    # A lone surrogate would fail the tokenizer, and with it the batch of another run.
    return text[:limit].encode("utf-8", "replace").decode()


def _query(text: str) -> str:
    return _text(text, LONGEST_QUERY)
