"""Settings for judging evidence."""

from pathlib import Path

from pydantic import Field, field_validator

from agent.evidence.sites import load_table
from agent.inference.options import InferenceOptions


class EvidenceOptions(InferenceOptions):
    reliability_table: Path | None = Field(
        None,
        description="A CSV file (site,type,reliability,reason,labels,publisher,names) whose rows add to or replace"
        " those of the built-in table of sources.",
    )

    @field_validator("reliability_table")
    @classmethod
    def _readable(cls, path: Path | None) -> Path | None:
        if path:
            load_table(path)
        return path
