"""Documents for the reading tests."""

import asyncio
import time

from standins.web import article_html

STORY = (
    "The harbour authority opened its new tidal barrier on Monday, after six years of building work.\n"
    "The barrier cost 412 million euros, and its gates can close in eleven minutes, the chief engineer said.\n"
    "Fishing crews had feared longer waits at the lock, but a second channel keeps the port open at low water."
)
ARTICLE = article_html("Tidal barrier opens", STORY, "2024-03-05", "Ines Varga")
AWKWARD_PIECES = [
    "word ",
    "Dr. Who left. ",
    "x" * 450,
    "\n",
    "\r\n",
    "\t",
    "你好，世界。",
    "😀",
    "a, b; " * 90,
    "  ",
    "“Yes.” ",
]


def paragraphs(count, subject="barrier"):
    return [
        f"In week {n} the survey team measured the {subject} again, and found that it had settled by {n % 9} "
        "millimetres, which the engineers say is well within what they had planned for when work began."
        for n in range(count)
    ]


def busy_page(content, head=""):
    """Content amid the trimmings of a real site, which is too large and too styled for the plain path."""
    menu = "".join(f'<li class="menu-item"><a href="/section/{n}">Section number {n}</a></li>' for n in range(60))
    teasers = "".join(
        f'<div class="card"><h3><a href="/other/{n}">Another story that you may enjoy, part {n}</a></h3>'
        f'<p class="excerpt">A teaser for some other story on this site, cut off before it gets good...</p></div>'
        for n in range(12)
    )
    return (
        f'<!doctype html><html><head>{head}</head><body><div class="site-header"><ul class="menu">{menu}</ul></div>'
        f'<div class="page"><div class="main-column">{content}</div>'
        f'<div class="sidebar related"><h2>Related</h2>{teasers}</div></div>'
        '<div class="site-footer"><p>Copyright 2019 Example Media. All rights reserved.</p></div></body></html>'
    )


def pdf_of(pages, padding=0, title=""):
    """A PDF with a page for each list of lines. None makes a page that is only a picture."""
    objects = [b"<< /Type /Catalog /Pages 2 0 R >>", b"", b"<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>"]
    objects.append(f"<< /Title ({title}) /Author (Ines Varga) /CreationDate (D:20240305120000Z) >>".encode())
    objects.append(pdf_stream(b"\0" * padding))
    kids = []
    for lines in pages:
        picture = "600 0 0 780 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI"
        drawing = (
            picture if lines is None else f"BT /F 10 Tf 14 TL 40 740 Td {' '.join(f'({x}) Tj T*' for x in lines)} ET"
        )
        objects.append(pdf_stream(drawing.encode()))
        resources = "/MediaBox [0 0 612 792] /Resources << /Font << /F 3 0 R >> >>"
        objects.append(f"<< /Type /Page /Parent 2 0 R {resources} /Contents {len(objects)} 0 R >>".encode())
        kids.append(f"{len(objects)} 0 R")
    objects[1] = f"<< /Type /Pages /Kids [{' '.join(kids)}] /Count {len(kids)} >>".encode()
    return pdf_file(objects)


def pdf_file(objects, entries=""):
    """The first object is the catalogue and the fourth the metadata. `entries` go into the trailer."""
    data, table = bytearray(b"%PDF-1.4\n"), "0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        table += f"{len(data):010} 00000 n \n"
        data += b"%d 0 obj\n%s\nendobj\n" % (number, body)
    trailer = f"trailer << /Size {len(objects) + 1} /Root 1 0 R /Info 4 0 R {entries}>>\nstartxref\n{len(data)}\n%%EOF"
    return bytes(data) + f"xref\n0 {len(objects) + 1}\n{table}{trailer}".encode()


def pdf_stream(data):
    return b"<< /Length %d >>\nstream\n%s\nendstream" % (len(data), data)


async def until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "the condition never came true"
        await asyncio.sleep(0.02)
