"""Every setting that research takes."""

from difflib import get_close_matches

from pydantic import ConfigDict, model_validator

from agent.evidence.options import EvidenceOptions
from agent.llm.options import ModelOptions
from agent.reading.options import ReadingOptions
from agent.sources.options import SourceOptions

_ELSEWHERE = "Slack, storage and the budgets are the bot's settings; one question's limits go in Request(limits=...)."


class ResearchOptions(ModelOptions, SourceOptions, ReadingOptions, EvidenceOptions):
    model_config = ConfigDict(extra="forbid", hide_input_in_errors=True)

    @model_validator(mode="before")
    @classmethod
    def _knows_every_keyword(cls, given: object) -> object:
        aliases = [field.validation_alias for field in cls.model_fields.values()]
        for keyword in given if isinstance(given, dict) else ():
            if keyword not in cls.model_fields and keyword not in aliases:
                nearest = get_close_matches(keyword.lower().removeprefix("footnote_"), cls.model_fields, 1, 0.8)
                hint = f"Did you mean {nearest[0]}?" if nearest else _ELSEWHERE
                raise ValueError(f"{cls.__name__} has no option {keyword}. {hint}")
        return given
