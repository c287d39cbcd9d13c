"""Every setting that research takes."""

from agent.evidence.options import EvidenceOptions
from agent.reading.options import ReadingOptions
from agent.reasoners.options import ModelOptions
from agent.sources.options import SourceOptions


class ResearchOptions(ModelOptions, SourceOptions, ReadingOptions, EvidenceOptions):
    pass
