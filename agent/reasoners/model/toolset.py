"""The tools that a model is offered. Docstrings and descriptions here are part of the prompt."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from agent.evidence.computing.query import TableQuery
from agent.llm.chat import Json
from agent.llm.loose_json import coerced
from agent.llm.structured import schema_of
from agent.research.draft import Form

_SECTION = "The heading under whose text it goes, or empty for the opening."
LIBRARY_USAGE = (
    "only the team's own files, by the words that they would use. It costs no search and nothing leaves the machine, "
    "so private names may go in. `days` and `site` do not apply"
)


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
    """Open a page: whole, or if it is long, its beginning and outline. The address must come from the asker, a result
    or a page."""

    url: str
    part: str = Field("", description="Only this: a section's title or id, `pages 86-88` or `table 2`.")
    find: str = Field("", description='Search inside the page instead: a question, or "exact words" "in quotes".')


class LookTool(_Input):
    """See a web page, a page of a PDF or an image, for a chart or scan that the text lacks."""

    url: str
    page: int = Field(1, ge=1, le=100_000, description="Of a PDF.")


class _OfPage(_Input):
    url: str


class ComputeTool(TableQuery, _OfPage):
    """Have code filter, group, total and sort all rows of a page's table or spreadsheet, and cite the result.
    Never add up, count or rank more than a few rows yourself."""


class CompareTool(_Input):
    """Start or extend a comparison of things on several points, named as its headers should read. Searches once for
    each subject and returns passages for every cell. Fill the gaps with `search`, naming subject and aspect in its
    goal; then give `cells` in your answer."""

    subjects: list[str] = Field(min_length=1, max_length=8)
    aspects: list[str] = Field(min_length=1, max_length=8)


class PlanTool(_Input):
    """Show the asker a plan, and have colleagues research its parts side by side. Returns their findings and passages.
    Call it alone."""

    parts: list[Annotated[str, Field(min_length=1, max_length=300)]] = Field(
        min_length=1,
        max_length=8,
        description="Usually three to six short questions in the asker's language, which stand alone and do not "
        "overlap: one for each thing that was asked, and for the objections.",
    )


class StatementInput(_Input):
    form: Form = Field("sentence", description="`sentence` continues a paragraph, and `paragraph` begins one.")
    text: str = Field(description="One sentence or item, or a heading. An assessment may be a few sentences.")
    passages: list[int] = Field(description="Empty for an assessment, and for words that state no fact.")
    calculation: str = Field(
        "",
        description="For figures or dates that you worked out, with ; between several: (412/18)^(1/4)-1; 40*24; "
        "2026-10-20 + 18 months; 2028-08-18 - 2027-02-18",
    )
    code: int = Field(0, description="A passage whose block of code is to be shown beneath this.")
    rival: bool = Field(False, description="True for the other side of a dispute.")


class CellInput(_Input):
    subject: str
    aspect: str
    value: str = Field(description="A few words that stand alone, with plan, unit and billing period.")
    passages: list[int]
    calculation: str = ""


class RowInput(_Input):
    values: list[str] = Field(description="One for each column; empty if not found.")
    passages: list[int]
    calculation: str = ""


class TableInput(_Input):
    title: str
    section: str = Field(description=_SECTION)
    columns: list[str] = Field(min_length=1, description="With their units.")
    rows: list[RowInput]


class PointInput(_Input):
    x: str
    y: float = Field(allow_inf_nan=False)
    passages: list[int]
    calculation: str = ""


class SeriesInput(_Input):
    name: str
    points: list[PointInput]


class ChartInput(_Input):
    title: str
    section: str = Field(description=_SECTION)
    kind: Literal["line", "bar"]
    unit: str = Field(description="Of every y, such as € million.")
    series: list[SeriesInput]


class VerdictInput(_Input):
    claim: int = Field(description="The claim's number.")
    supporting: list[int] = Field(description="Passages that confirm it.")
    contradicting: list[int] = Field(description="Passages that refute it.")


class AnswerTool(_Input):
    """Finish. Call it alone, once you have seen the results that you need."""

    status: Literal["answered", "disputed", "not_found", "unresearched", "clarify"]
    title: str = Field("", description="Of a brief, or an email's subject.")
    short_answer: str = Field("", description="If it is a name or a figure: that alone, in at most 80 characters.")
    statements: list[StatementInput] = Field([], description="The text, in order.")
    tables: list[TableInput] = []
    charts: list[ChartInput] = []
    cells: list[CellInput] = Field([], description="After `compare`. Leave out cells that you found nothing for.")
    verdicts: list[VerdictInput] = Field([], description="For a fact check.")
    remark: str = Field(
        "",
        description="Your assumption, what you could not find, a caveat, your question, or small talk. No new facts.",
    )
    open_questions: list[str] = []
    standalone_question: str = Field("", description="For a follow-up: the question, reworded to stand alone.")
    earlier_answer: Literal["", "stands", "corrected"] = Field("", description="What became of the doubted answer.")


TOOLS: dict[str, type[_Input]] = {
    "search": SearchTool,
    "read": ReadTool,
    "look": LookTool,
    "compute": ComputeTool,
    "compare": CompareTool,
    "plan": PlanTool,
    "answer": AnswerTool,
}


def parse_input(tool: str, given: object) -> _Input:
    """Raises ValidationError."""
    return TOOLS[tool].model_validate(coerced(given, schema_of(TOOLS[tool])))


def tool_definitions(
    sources: dict[str, str], sees_images: bool, is_deep: bool = False, is_challenge: bool = False
) -> list[Json]:
    definitions = []
    for name, kind in TOOLS.items():
        if (kind is LookTool and not sees_images) or (kind is PlanTool and not is_deep):
            continue
        schema = schema_of(kind)
        description = " ".join(schema.pop("description").split())
        if kind is SearchTool:
            listed = "".join(f"\n{source}: {use}" for source, use in sources.items())
            schema["properties"]["source"] |= {"enum": ["web", *sources], "description": f"Default: web.{listed}"}
            schema["required"] = ["query", "goal"]
        if kind is AnswerTool and not is_challenge:
            del schema["properties"]["earlier_answer"]
        definitions.append({"name": name, "description": description, "input_schema": schema})
    return definitions
