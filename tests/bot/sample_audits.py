"""Audits of a fictional battlecard, and a strategy that fills one with hostile text."""

from typing import get_args

from hypothesis import strategies as st

from agent.document import Anchor, Block, Page
from agent.reading.formats.markdown import read_markdown
from agent.report import AuditFinding, CheckedClaim, Report, Usage
from tests.bot.sample_reports import (
    hostile_rows,
    hostile_text,
    hostile_url,
    numbers,
    repeated,
    row,
    short_text,
)

PRICING = "https://quillbase.example/page"
DOCUMENT = read_markdown(
    f"""# Quillbase battlecard

It was founded in 2019 [1]. It has 900 customers [2]. See [the notes](notes.md).

## Plans

1. Team costs $27 a month ([pricing]({PRICING}))
   - Backups run hourly and are kept for a year [1]
2. Half its engineers left

| Feature | Plan |
|---|---|
| Single sign-on | Business |
| Audit log | Team |

```
price = 27
```
""",
    "file:///home/dana/battlecard.md",
)


def claim(words, finding, reason="", citations=(), cited=PRICING, *, document=DOCUMENT):
    start = document.text.index(words)
    return CheckedClaim(
        claim=words.replace("\t", ": ").removesuffix(" [1]"),
        verdict="not checked",
        finding=finding,
        reason=reason,
        citations=list(citations),
        cited=cited,
        span=(start, start + len(words)),
    )


AUDIT = Report(
    question="/home/dana/battlecard.md",
    title="Audit of battlecard.md",
    purpose="audit",
    status="answered",
    answer="3 of 7 claims are not borne out.\n- A line for programs [2]",
    notes=["Two of its sources are one origin."],
    stop_reason="time_limit",
    usage=Usage(pages=2, seconds=4),
    document=DOCUMENT,
    evidence=[
        row("Quillbase began in 2019.", "gazette.example"),
        row("Team is $31 a month.", "quillbase.example"),
        row("Backups run every hour.", "quillbase.example"),
        row("They are deleted in time.", "quillbase.example", labels=["old"]),
    ],
    claims=[
        claim("It was founded in 2019 [1]", "holds", citations=[1], cited="https://gazette.example/page"),
        claim(
            "It has 900 customers", "unreadable", "The page asks for a subscription.", cited="https://paid.example/a"
        ),
        claim("Team costs $27 a month (pricing)", "contradicted", "The document says $27; the page says $31.", [2]),
        claim("Backups run hourly and are kept for a year [1]", "partly", citations=[3, 4]),
        claim("Half its engineers left", "uncited", cited=None),
        claim("Single sign-on\tBusiness", "not_on_page"),
        claim("Audit log\tTeam", None),
    ],
)


def long_audit(count=200):
    """Every second claim is contradicted."""
    lines = [
        f"Plan {number} costs ${number} a month for each of its members, billed yearly." for number in range(count)
    ]
    document = Page(url="file:///a.md", text="\n".join(lines))
    kinds = ["contradicted", "holds", "contradicted", "unreadable", "contradicted", "uncited"]
    claims = [
        claim(line, kinds[at % 6], "The figures differ.", [at + 1] * (at % 6 not in (3, 5)), document=document)
        for at, line in enumerate(lines)
    ]
    evidence = [
        row(f"Tier {number} is now dearer. " + "It includes much more than before. " * 5) for number in range(count)
    ]
    return AUDIT.model_copy(update={"document": document, "claims": claims, "evidence": evidence})


@st.composite
def hostile_audits(draw):
    """Its spans and links may overlap, cross blocks or lie outside the text."""
    text, blocks = "", []
    for words in draw(st.lists(short_text, max_size=4)):
        kind = draw(st.sampled_from(["heading", "paragraph", "item", "code", "table"]))
        blocks.append(Block(kind, len(text), len(text) + len(words), draw(st.integers(0, 9))))
        text += words + "\n"
    offsets = st.integers(0, len(text) + 2)
    anchors = draw(st.lists(st.builds(Anchor, offsets, offsets, hostile_url), max_size=2))
    claims = st.builds(
        CheckedClaim,
        claim=hostile_text,
        reason=short_text,
        citations=numbers,
        cited=st.none() | hostile_url,
        finding=st.sampled_from([*get_args(AuditFinding), None]),
        span=st.none() | st.tuples(offsets, offsets),
    )
    changes = {"title": draw(short_text), "answer": draw(short_text), "notes": draw(repeated(short_text))}
    changes |= {"claims": draw(repeated(claims)), "evidence": draw(st.lists(hostile_rows, max_size=2))}
    return AUDIT.model_copy(update=changes | {"document": Page(url="", text=text, blocks=blocks, anchors=anchors)})
