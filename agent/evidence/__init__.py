"""From page to proof: passages, ranking, origins, reliability and claim checks."""

from agent.evidence.analyst import Analyst
from agent.evidence.finding import Finding
from agent.evidence.models import ModelUnavailable
from agent.evidence.options import EvidenceOptions

__all__ = ["Analyst", "EvidenceOptions", "Finding", "ModelUnavailable"]
