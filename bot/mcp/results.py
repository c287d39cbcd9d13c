"""What the tools return.

Some clients show their model only the text, and others only the structured content. So each form is complete.
"""

from datetime import date, datetime
from typing import Annotated, Any, Generic, Literal, TypeVar

from mcp.types import CallToolResult, TextContent
from pydantic import BaseModel, ConfigDict, Field, RootModel
from pydantic.json_schema import SkipJsonSchema

from agent.report import CheckedClaim, Evidence, Report, Section, Unread

LARGEST = 32_000
"""Bytes of either form. Claude Code refuses a result of more than 25,000 tokens."""

Next = Annotated[str, Field(description="The call that gives the rest, if there is more.")]
Shapes = TypeVar("Shapes")


class OneOf(RootModel[Shapes], Generic[Shapes]):
    # The SDK would put a result under "result" if its schema did not say that it is an object.
    model_config = ConfigDict(json_schema_extra={"type": "object"}, title="Result")


class Running(BaseModel):
    """Work that goes on after the call has returned."""

    status: Literal["running"] = "running"
    ticket: str
    progress: str
    seconds: int
    next: Next


class Stopped(BaseModel):
    """Work that was stopped before it had anything to show."""

    status: Literal["stopped"] = "stopped"
    ticket: str


class NumberedEvidence(Evidence):
    number: int = Field(description="What [n] and `citations` refer to.")


class ReportPart(BaseModel):
    """A long report's lists, continued."""

    ticket: str
    part: int
    parts: int
    next: Next = ""
    sections: list[Section] = []
    claims: list[CheckedClaim] = []
    evidence: list[NumberedEvidence] = []
    unread: list[Unread] = []


class ReportResult(ReportPart, Report):
    """A finished report, or the first part of a long one."""

    document: SkipJsonSchema[None] = None
    thread: str = Field(description="Give it to `research` to follow up.")
    verdict: str | None = Field(None, description="Of a fact check of one claim.")


class Excerpt(BaseModel):
    text: str
    heading: str
    offset: int = Field(description="Where `read_page` finds it.")


class Checked(BaseModel):
    """One claim against one text or page."""

    verdict: Literal["supported", "refuted", "unsupported"]
    meaning: str
    claim: str
    url: str | None = None
    closest_passages: list[Excerpt] = []
    notes: list[str] = []


class PageResult(BaseModel):
    url: str
    title: str
    published: date | None
    authors: list[str]
    kind: str
    labels: list[str]
    retrieved_at: datetime | None
    length: int = Field(description="Characters in the whole page.")
    text: str = ""
    start: int = 0
    end: int = 0
    next_offset: int | None = None
    next: Next = ""
    outline: list[str] = Field([], description="Of a page that is not shown whole. Each line begins with a `part`.")
    passages: list[Excerpt] | None = Field(None, description="What `find` found, in place of the text.")


def tool_result(text: str, fields: BaseModel | dict[str, Any], failed: bool = False) -> CallToolResult:
    structured = fields.model_dump(mode="json") if isinstance(fields, BaseModel) else fields
    return CallToolResult(content=[TextContent(type="text", text=text)], structured_content=structured, is_error=failed)


def paragraphs(*texts: str) -> str:
    return "\n\n".join(filter(None, texts))


def excerpt_lines(excerpts: list[Excerpt]) -> list[str]:
    return [f"At offset {one.offset}{f', under “{one.heading}”' * bool(one.heading)}:\n{one.text}" for one in excerpts]
