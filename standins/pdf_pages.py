"""PDF files with everything put in its place, for the reading tests. Positions are in points from the top left."""

from standins.documents import pdf_file, pdf_stream

HEIGHT = 800
_FONTS = {"plain": "Helvetica", "bold": "Helvetica-Bold", "code": "Courier"}
_HEBREW = "אדהוחילמנעשתםר"
_OTHER_LETTERS = [*_HEBREW, *"سمعيب", "لا", "\ufefc", "\ufeb3", "ﬁ"]
"""The font "other" draws these in place of capitals."""


def text(x, y, words, size=10, font="plain"):
    return drawn(x, y, f"({_escaped(words)})", size, font)


def drawn(x, y, pieces, size=10, font="plain"):
    """`pieces` are strings in brackets, with steps back between them in thousandths of an em."""
    return f"BT /{font} {size} Tf {x} {HEIGHT - y} Td [{pieces}] TJ ET\n"


def from_the_left(x, y, signs):
    """Each sign is one glyph: a digit, a small Latin letter, or one of the other letters."""
    codes = (chr(65 + _OTHER_LETTERS.index(sign)) if sign in _OTHER_LETTERS else sign for sign in signs)
    return text(x, y, "".join(codes), font="other")


def lines(x, y, *texts, step=12, **style):
    return "".join(text(x, y + number * step, words, **style) for number, words in enumerate(texts) if words)


def figure(right, y, digits):
    """Set flush right."""
    return text(right - sum(5.56 if sign.isdigit() else 2.78 for sign in digits), y, digits)


def row(y, places, cells, **style):
    return "".join(text(x, y, cell, **style) for x, cell in zip(places, cells, strict=True) if cell)


def rule(x, y, to_x, to_y):
    return f"0.5 w {x} {HEIGHT - y} m {to_x} {HEIGHT - to_y} l S\n"


def field(x, y, entries, width=120):
    return f"<< /Type /Annot /Subtype /Widget /Rect [{x} {HEIGHT - y - 3} {x + width} {HEIGHT - y + 10}] {entries} >>"


def pdf(*pages, fields=(), outline=(), info="", catalogue="", trailer=""):
    """Each page is what is drawn on it. `fields` are the first page's; `outline` has titles, levels and pages."""
    names = " ".join(
        f"/{name} << /Subtype /Type1 /BaseFont /{font} /Encoding 5 0 R >>" for name, font in _FONTS.items()
    )
    fonts = f"<< {names} /other << /Subtype /Type1 /BaseFont /Helvetica /Encoding 5 0 R /ToUnicode 6 0 R >> >>"
    first_field = 7 + 2 * len(pages)
    widgets = " ".join(f"{first_field + n} 0 R" for n in range(len(fields)))
    form = f"/AcroForm << /Fields [{widgets}] >>" if fields else ""
    kids = " ".join(f"{7 + 2 * n} 0 R" for n in range(len(pages)))
    bookmarks = _bookmarks(outline, first_field + len(fields))
    first_bookmark = f"/First {first_field + len(fields)} 0 R" if outline else ""
    objects = [
        f"<< /Type /Catalog /Pages 2 0 R {form} /Outlines << {first_bookmark} >> {catalogue} >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>",
        fonts,
        f"<< {info} >>",
        "<< /BaseEncoding /WinAnsiEncoding >>",
        pdf_stream(_letter_map()),
    ]
    for number, drawing in enumerate(pages):
        entries = f"/MediaBox [0 0 600 {HEIGHT}] /Resources << /Font 3 0 R >> /Annots [{'' if number else widgets}]"
        objects.append(f"<< /Type /Page /Parent 2 0 R {entries} /Contents {8 + 2 * number} 0 R >>")
        objects.append(pdf_stream(drawing.encode("cp1252")))
    return pdf_file([x.encode() if isinstance(x, str) else x for x in [*objects, *fields, *bookmarks]], trailer)


def _bookmarks(outline, first):
    for number, (title, level, page) in enumerate(outline):
        later = [(n, other) for n, (_, other, _) in enumerate(outline) if n > number]
        after = next(((n, other) for n, other in later if other <= level), (0, 0))
        links = f"/Next {first + after[0]} 0 R" * (after[1] == level)
        links += f" /First {first + number + 1} 0 R" * bool(later and later[0][1] > level)
        yield f"<< /Title ({title}) /Dest [{5 + 2 * page} 0 R /Fit] {links} >>"


def _letter_map():
    pairs = [f"<{65 + n:02x}> <{sign.encode('utf-16-be').hex()}>" for n, sign in enumerate(_OTHER_LETTERS)]
    pairs.append("<b2> <0032>")  # a raised two that is named as a plain one
    letters = f"{len(pairs)} beginbfchar {' '.join(pairs)} endbfchar"
    return f"1 begincodespacerange <00> <ff> endcodespacerange {letters}".encode()


def _escaped(words):
    return words.replace("\\", "\\\\").replace("(", "\\(").replace(")", "\\)")
