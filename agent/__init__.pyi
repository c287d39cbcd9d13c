from .audit.auditing import audit_document as audit_document
from .host import Host as Host
from .report import Report as Report
from .request import Limits as Limits
from .request import Request as Request
from .research.options import ResearchOptions as ResearchOptions
from .researcher import Researcher as Researcher
