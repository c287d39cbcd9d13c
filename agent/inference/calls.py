"""The local models as typed calls, each choosing its model by the language of the text."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from agent.inference.options import InferenceOptions
from agent.inference.predictions import Entailment, ModelKind, Span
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

    def expect(self, text: str, needed: Sequence[ModelKind], perhaps: Sequence[ModelKind] = ()) -> None:
        """Gets these models for the text's language ready, while the search is still under way."""
        for kind in (*needed, *perhaps):
            self.worker.models.expect(self.options.local_model(kind, all_english([text], [])), load=kind in needed)

    async def rank(self, goal: str, texts: list[str]) -> list[float]:
        """Log-odds that each text is relevant. One model judges them all, so that they can be compared."""
        model = self.options.local_model("rank", all_english([goal], texts))
        return await self.worker.run(model, [(_query(goal), _text(text)) for text in texts])

    async def embed(self, texts: list[str], english: bool = False) -> "np.ndarray":
        """`english` forces the English model, for texts too short to show their language, such as names."""
        import numpy as np

        model = self.options.local_model("embed", english or all_english([], texts))
        rows = await self.worker.run(model, [_text(text) for text in texts])
        return np.stack(rows) if rows else np.zeros((0, 0), dtype=np.float32)

    async def read(self, question: str, texts: list[str]) -> list[list[Span]]:
        """The likeliest answer spans in each text. English only."""
        return await self.worker.run(self.options.local_model("read"), [(_query(question), _text(t)) for t in texts])

    async def entail(self, pairs: list[tuple[str, str]], for_pages: bool = False) -> list[Entailment]:
        """Each pair is a premise and a claim."""
        model = self.options.local_model(
            "entail", all_english([text for pair in pairs for text in pair], []), for_pages
        )
        return await self.worker.run(model, [(_text(premise), _text(claim)) for premise, claim in pairs])


def _text(text: str, limit: int = LONGEST_TEXT) -> str:
    # A lone surrogate would fail the tokenizer.
    return text[:limit].encode("utf-8", "replace").decode()


def _query(text: str) -> str:
    return _text(text, LONGEST_QUERY)
