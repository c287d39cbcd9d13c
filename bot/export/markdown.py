"""A report as Markdown (CommonMark with tables), in which no text from outside is read as markup."""

import re
from collections.abc import Iterable, Iterator, Sequence

from agent.report import Matrix, Report
from bot.presentation import describe
from bot.presentation.links import quote_address, short_address, web_address
from bot.presentation.text import clean, one_line, page_text, split_citations

_SPECIAL = re.compile(r"[\\`*_\[\]<>|~#$]|&(?=#?\w+;)|!$")
_BLOCK_START = re.compile(r"^(\d+(?=[.)])|(?=[-+=:]))")


def to_markdown(report: Report) -> str:
    return "\n\n".join(part for part in _parts(report) if part) + "\n"


def _parts(report: Report) -> Iterator[str]:
    yield "# " + _escape(describe.title(report))
    yield _literal_line(describe.long_question(report))
    if headline := describe.headline(report):
        yield f"**{_escape(headline)}**"
    yield _prose(report, report.answer)
    label, reason = describe.trust(report)
    if label:
        yield f"**{label}**" + (f" · {_escape(reason)}" if reason else "")
    yield from (f"*{_escape(line)}*" for note in report.notes if (line := one_line(note)))
    verdicts = [
        f"**{describe.VERDICTS[claim.verdict][1]}:** {_escape(one_line(claim.claim))}{_marks(report, claim.citations)}"
        for claim in report.claims
    ]
    yield _listed("Verdicts", verdicts)
    if report.matrix and report.matrix.aspects:
        yield _matrix(report, report.matrix)
    for section in report.sections:
        yield f"## {_escape(one_line(section.heading))}\n\n{_prose(report, section.text)}"
    yield _listed("Open questions", [_line(report, question) for question in report.open_questions])
    if report.evidence:
        yield "## " + describe.evidence_heading(report)
    yield from (_row(report, number) for number in range(1, len(report.evidence) + 1))
    unread = [
        f"{_link(short_address(page.url), page.url)} ({_escape(one_line(page.reason))})" for page in report.unread
    ]
    yield _listed("Pages that could not be read", unread)
    yield _listed("Searches", [_literal_line(query) for query in report.searched])
    yield "---"
    making = ["Footnote", describe.read_on(report), describe.effort(report.usage), describe.reasoner_label(report)]
    yield _escape(" · ".join(filter(None, making)))
    addresses = enumerate(map(quote_address, report.evidence), 1)
    yield "\n".join(f"[{number}]: {_destination(address)}" for number, address in addresses if address)


def _escape(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", text)


def _no_block(line: str) -> str:
    return _BLOCK_START.sub(r"\1\\", line, count=1)


def _literal_line(text: str) -> str:
    return _no_block(_escape(one_line(text)))


def _destination(address: str) -> str:
    return "<" + re.sub(r"&(?=#?\w+;)", r"\\&", address) + ">"


def _link(label: str, url: str) -> str:
    address = web_address(url)
    return f"[{_escape(label)}]({_destination(address)})" if address else _literal_line(label)


def _mark(report: Report, number: int) -> str:
    return f"[[{number}]]" if quote_address(report.evidence[number - 1]) else f"\\[{number}\\]"


def _marks(report: Report, numbers: Sequence[int]) -> str:
    return "".join(" " + _mark(report, number) for number in describe.resolved(report, list(numbers)))


def _line(report: Report, text: str) -> str:
    parts = split_citations(one_line(text), len(report.evidence))
    return _no_block("".join(_mark(report, part) if isinstance(part, int) else _escape(part) for part in parts))


def _prose(report: Report, text: str) -> str:
    lines = filter(str.strip, clean(text).split("\n"))
    return "\n\n".join("- " + _line(report, line[2:]) if line[:2] == "- " else _line(report, line) for line in lines)


def _listed(heading: str, items: list[str]) -> str:
    return f"## {heading}\n\n" + "\n".join(f"- {item}" for item in items) if items else ""


def _matrix(report: Report, matrix: Matrix) -> str:
    def line(cells: Iterable[str]) -> str:
        return f"| {' | '.join(cells)} |"

    lines = [line(["", *(_escape(one_line(aspect)) for aspect in matrix.aspects)])]
    lines.append(line(["---"] * (len(matrix.aspects) + 1)))
    for subject, cells in zip(matrix.subjects, describe.grid(matrix), strict=True):
        values = [
            _escape(one_line(cell.value)) + _marks(report, cell.citations)
            if cell.status == "found"
            else f"*{cell.status}*"
            for cell in cells
        ]
        lines.append(line([f"**{_escape(one_line(subject)) or '–'}**", *values]))
    return "\n".join(lines)


def _row(report: Report, number: int) -> str:
    row = report.evidence[number - 1]
    facts = [describe.row_title(row), *describe.row_facts(row), describe.row_reliability(row)]
    source = [f"**\\[{number}\\]** {_link(describe.row_source(row), quote_address(row) or '')}"]
    source += [_escape(fact) for fact in facts if fact]
    source += [f"*{_escape(caveat)}*" for caveat in describe.row_caveats(report, number)]
    quote = "\\\n".join(f"> {_literal_line(line)}" for line in page_text(row.quote).split("\n"))
    return " · ".join(source) + "\n\n" + quote
