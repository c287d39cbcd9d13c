"""A stored report taken apart into what it says, each part with its quotes, to be told again."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from agent.report import Evidence, Report, rows_numbered
from agent.text import CITATION, mentions, one_line, pieces_of, split_sentences, without_markers
from agent.text.labels import FINDINGS, VERDICTS
from agent.text.messages import translate


@dataclass(frozen=True)
class Finding:
    text: str
    rows: list[Evidence]
    is_step: bool = False


def findings_of(report: Report, may_use: Callable[[Evidence], bool]) -> list[Finding]:
    """In the order of the report, without those that cite a row which may not be used."""

    def rows(numbers: Sequence[int]) -> list[Evidence]:
        return rows_numbered(report, dict.fromkeys(numbers))

    findings = []
    if report.matrix:
        for subject in report.matrix.subjects:
            cells = [cell for cell in report.matrix.cells if cell.subject == subject and cell.status == "found"]
            text = f"{subject}: " + " · ".join(
                cell.value if mentions(cell.value.partition(":")[0], cell.aspect) else f"{cell.aspect}: {cell.value}"
                for cell in cells
            )
            findings += [Finding(text, rows([n for cell in cells for n in cell.citations]))] * bool(cells)
    elif report.purpose == "audit":
        findings = [
            Finding(f"{translate(name)}: “{one.claim}” {one.reason}".strip(), rows(one.citations[:1]))
            for finding, name in FINDINGS.items()
            for one in report.claims
            if one.finding == finding
        ]
    elif report.claims:
        findings = [Finding(f"{translate(VERDICTS[c.verdict])}: {c.claim}", rows(c.citations)) for c in report.claims]
    else:
        answer = report.answer.partition("\n\n")[2] if report.purpose == "challenge" else report.answer
        headings = {earlier.line for earlier in report.earlier}
        for text in (answer, *(section.text for section in report.sections)):
            for piece in (piece for piece in pieces_of(text) if piece.kind != "code" and piece.text not in headings):
                for words in _up_to_citations(piece.text) if piece.kind == "paragraph" else [piece.text]:
                    cited = rows(list(map(int, CITATION.findall(words))))
                    findings.append(Finding(without_markers(words), cited, piece.kind == "step"))
    return [finding for finding in findings if all(map(may_use, finding.rows))]


def _up_to_citations(paragraph: str) -> list[str]:
    """Several sentences may share the citation after the last of them, and then stay together."""
    stretches = [""]
    for sentence in split_sentences(paragraph):
        if CITATION.search(stretches[-1]) and without_markers(sentence).strip(" .。"):
            stretches.append("")
        stretches[-1] = f"{stretches[-1]} {sentence}".strip()
    return stretches


def with_citations(finding: Finding, evidence: list[Evidence]) -> str:
    for row in finding.rows:
        if row not in evidence:
            evidence.append(row)
    words = one_line(finding.text)
    stop = words[-1:] if words.endswith((".", "。")) else ""
    return (
        f"{words.removesuffix(stop)} {''.join(f'[{evidence.index(row) + 1}]' for row in finding.rows)}".rstrip() + stop
    )
