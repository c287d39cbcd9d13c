"""Hugging Face: models and their downloads."""

import re
from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from typing import Any

from agent.sources import Hit, Query
from agent.sources.primary import Rate
from agent.sources.primary.base import PrimarySource, counted, cue, subjects
from agent.sources.primary.github import CODE
from agent.text import format_date, parse_date

LINK = re.compile(
    r"(?:https?://)?(?:huggingface|hf)\.co/(?!(?:datasets|spaces|blog|docs|papers)/)([\w.-]+/[\w.-]*\w)\S*"
)
NAMED = cue(r"hugging ?face")
MODELS = cue(r"models?|llms?|模型")
FACTS = cue(r"downloads?|downloaded|likes|popular|trending|licen[sc]e|weights|checkpoints?|下载量?")
ONLY_OF_MODELS = cue(r"open[- ]weights?|model weights|gguf|safetensors")
FAMILIES = cue(r"(?:qwen|llama|mistral|mixtral|gemma|deepseek|phi|olmo|smollm|whisper|bert|flux|glm|kimi)[\d.]*")
NEWEST = cue(r"new|newest|latest|recent|最新")
CUES = cue("|".join(c.pattern for c in (CODE, NAMED, MODELS, ONLY_OF_MODELS, FACTS)) + "|hub|times|code|stars|github")


class HuggingFace(PrimarySource):
    name, title = "huggingface", "Hugging Face"
    address = "https://huggingface.co"
    rates = (Rate(500, 300),)
    usage = 'a model family or owner/model, for downloads, likes and licence; add "newest" for new models too'

    def explain(self, status: int, body: bytes) -> str | None:
        return "its rate limit is reached" if status == 429 else None

    def route(self, question: str) -> list[str]:
        if linked := LINK.findall(question):
            return linked
        of_models = MODELS.search(question)
        if not (
            (NAMED.search(question) and (of_models or FACTS.search(question)))
            or (FAMILIES.search(question) and of_models and (FACTS.search(question) or NEWEST.search(question)))
            or (of_models and (ONLY_OF_MODELS.search(question) or CODE.search(question)))
        ):
            return []
        ending = " newest" if NEWEST.search(question) else ""
        return [subject + ending for subject in subjects(question, CUES)]

    async def find(self, query: Query) -> list[Hit]:
        return self.with_current_figures_note(await self._find(query), query)

    async def _find(self, query: Query) -> list[Hit]:
        text = LINK.sub(r"\1", query.text)
        words = [word for word in text.split() if not any(c.fullmatch(word) for c in (NEWEST, MODELS, FACTS))]
        # Asking for a model by its path answers 401 when there is none, which would look like a block.
        search = " ".join(words)
        popular = await self._list(query, search=search, sort="downloads", limit=20)
        if exact := [model for model in popular if model["id"].lower() == search.lower()]:
            return [self._model_hit(exact[0])]
        if not popular:
            return []
        # Thousands of copies carry a family's name; its publisher owns the most downloaded one.
        publisher = popular[0]["id"].split("/")[0]
        newest = []
        if query.since or any(map(NEWEST.fullmatch, text.split())):
            newest = await self._list(query, search=search, author=publisher, sort="createdAt", limit=10)
        if query.since:
            return [self._model_hit(model, published=parse_date(model["createdAt"])) for model in newest]
        family = f"{search} model".strip()
        leads = defaultdict(list)
        for model in newest[:1]:
            added = format_date(date.fromisoformat(model["createdAt"][:10]))
            leads[model["id"]].append(f"The latest new {family} from {publisher} is {model['id']}, added on {added}.")
        top, downloads = popular[0]["id"], counted(popular[0]["downloads"], "download")
        leads[top].append(f"The most popular {family} on Hugging Face is {top}, with {downloads} in the last 30 days.")
        return [self._model_hit(model, leads[model["id"]]) for model in [*newest[:3], *popular[:4]]]

    async def _list(self, query: Query, **params: str | int) -> list[Any]:
        models = await self.get_json("/api/models", params)
        return [model for model in models if model.get("createdAt", "")[:10] <= str(query.today)]

    def _model_hit(self, model: Any, leads: Sequence[str] = (), published: date | None = None) -> Hit:
        name, created = model["id"], parse_date(model.get("createdAt"))
        licence = next((tag[8:] for tag in model.get("tags", []) if tag.startswith("license:")), None)
        lines = [
            *leads,
            f"{name} had {counted(model['downloads'], 'download')} on Hugging Face in the last 30 days.",
            f"{name} has {counted(model['likes'], 'like')} on Hugging Face.",
            created and f"The model {name} was added to Hugging Face on {format_date(created)}.",
            model.get("pipeline_tag") and f"{name} is a model for {model['pipeline_tag'].replace('-', ' ')}.",
            licence not in (None, "other", "unknown") and f"The license of {name} is {licence}.",
        ]
        url = f"{self.address}/{name}"
        return self.hit(url, f"{name} on Hugging Face", lines, published=published)
