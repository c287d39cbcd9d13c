"""The tools that a model is offered. Docstrings and descriptions here are part of the prompt."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from agent.llm.chat import Json
from agent.llm.loose_json import coerced
from agent.llm.structured import schema_of


class _Input(BaseModel):
    model_config = ConfigDict(str_strip_whitespace=True)


class SearchTool(_Input):
    """Search, read the results, and get their best passages."""

    query: str = Field(min_length=1, max_length=400)
    goal: str = Field(
        "", description="The part of the question this serves, as a full question in the query's language."
    )
    source: str = "web"
    days: int = Field(0, ge=0, le=36500, description="Only pages from the last so many days.")
    site: str = Field("", description="Only this domain.")


class ReadTool(_Input):
    """Read a page, or get more of one that you have read. The address must come from the asker, a result or a page."""

    url: str
    goal: str = Field("", description="What to look for on it, as a full question.")


class LookTool(_Input):
    """See a screenshot of a page, to read a chart that its text lacks."""

    url: str


class CompareTool(_Input):
    """Start or extend a comparison table. Searches once for each subject and returns passages for every cell.
    Fill the gaps with `search`, naming subject and aspect in its goal; then give `cells` in your answer."""

    subjects: list[str] = Field(min_length=1, max_length=8)
    aspects: list[str] = Field(min_length=1, max_length=8)


class StatementInput(_Input):
    text: str = Field(description="One sentence.")
    passages: list[int]
    rival: bool = Field(False, description="True for the other side of a dispute.")
    calculation: str = Field("", description="If you worked a figure out: the arithmetic, such as (120-96)/96*100.")
    section: str = Field("", description="Its heading, in a deep report.")


class CellInput(_Input):
    subject: str
    aspect: str
    value: str = Field(description="A few words.")
    passages: list[int]
    calculation: str = ""


class VerdictInput(_Input):
    claim: int = Field(description="The claim's number.")
    supporting: list[int] = Field(description="Passages that confirm it.")
    contradicting: list[int] = Field(description="Passages that refute it.")


class AnswerTool(_Input):
    """Finish. Call it alone, once you have seen the results that you need."""

    status: Literal["answered", "disputed", "not_found", "unresearched", "clarify"]
    short_answer: str = Field("", description="The bare answer, such as a name or figure, in at most 80 characters.")
    statements: list[StatementInput] = Field([], description="The findings. The first one answers the question.")
    cells: list[CellInput] = Field([], description="For a comparison. Leave out cells that you found nothing for.")
    verdicts: list[VerdictInput] = Field([], description="For a fact check.")
    remark: str = Field(
        "", description="No findings here: your assumption, what you could not find, your question, or small talk."
    )
    open_questions: list[str] = []
    standalone_question: str = Field("", description="For a follow-up: the question, reworded to stand alone.")


TOOLS: dict[str, type[_Input]] = {
    "search": SearchTool,
    "read": ReadTool,
    "look": LookTool,
    "compare": CompareTool,
    "answer": AnswerTool,
}


def parse_input(tool: str, given: object) -> _Input:
    """Raises ValidationError."""
    return TOOLS[tool].model_validate(coerced(given, schema_of(TOOLS[tool])))


def tool_definitions(sources: dict[str, str], sees_images: bool) -> list[Json]:
    definitions = []
    for name, kind in TOOLS.items():
        if kind is LookTool and not sees_images:
            continue
        schema = schema_of(kind)
        description = " ".join(schema.pop("description").split())
        if kind is SearchTool:
            listed = "".join(f"\n{source}: {use}" for source, use in sources.items())
            schema["properties"]["source"] |= {"enum": ["web", *sources], "description": f"Default: web.{listed}"}
            schema["required"] = ["query", "goal"]
        definitions.append({"name": name, "description": description, "input_schema": schema})
    return definitions
