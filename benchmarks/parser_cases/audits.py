"""The claims and citations of a document that is audited."""

from agent.audit.claims import claims_in
from agent.audit.details import details_in
from agent.reading.formats.markdown import read_markdown
from benchmarks.parser_cases import Case, Shape, repeated, runs

CLAIM = "Acme sold {n} lamps in Leeds in March 2024"
SOURCE = "http://a.example/{n}"


def as_page(shape: Shape) -> Shape:
    return lambda size: read_markdown(shape(size), "file:///brief.md")


def with_references(claim: str, reference: str) -> Shape:
    return lambda size: repeated(claim)(size // 2) + repeated(reference, "\n\n## References\n\n")(size // 2)


BRIEFS = {
    "links": repeated(f"{CLAIM} ([source]({SOURCE})).\n\n"),
    "links in one paragraph": repeated(f"{CLAIM} ([source]({SOURCE})). "),
    "footnotes": with_references(f"{CLAIM}.[^{{n}}]\n\n", f"[^{{n}}]: {SOURCE}\n\n"),
    "authors": with_references(f"{CLAIM} (Ames, 2024).\n\n", f"Ames, B. (2024). Lamps {{n}}. {SOURCE}\n\n"),
    "table": repeated(f"| Lamp {{n}} | ${{n}} | {SOURCE} |\n", "| Name | Price | Source |\n|-|-|-|\n"),
    **runs("[1]", "[1, ", "(Ames, ", "doi:10.1/", "²", before="Acme sold lamps "),
}

CASES = [
    Case("brief", claims_in, 10_000, {name: as_page(shape) for name, shape in BRIEFS.items()}),
    Case("details", details_in, 400, runs(f"{CLAIM}, ", "Acme ", "1 ", "$1,", "A.")),
]
