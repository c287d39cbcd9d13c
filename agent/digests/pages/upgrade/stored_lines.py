"""Takes out of stored lines what the earlier readers put in: wrong code pages, Markdown's marks, running heads."""

import re
from collections import Counter

from agent.document import Page

_CODE_PAGES = ("utf-8", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257")
_MARKDOWN = re.compile(r"\]\([^()\s]{0,500}(?: \"[^\"]{0,200}\")?\)|</?[a-z][^<>]{0,200}>|&[a-z]{2,8};|^\[[ xX]\]")
_SAMPLE = 20_000
_LONGEST_HEAD, _MOST_HEADS = 120, 20
_PAGE_NUMBER = re.compile(r"\W{0,3}(?:[^\W\d]{1,8}\.? )?\d{1,4}(?: ?(?:/|[^\W\d]{2,4}) ?\d{1,4})?\W{0,3}")


def mended(lines: list[str], page: Page) -> list[str]:
    if page.kind == "pdf":
        return _without_running_heads(lines, page)
    lines = _decoded_again(lines, page)
    if page.kind == "csv" and all(";" in line for line in lines[-3:]) and ";" not in page.text[-200:]:
        return [line.replace("\t", ",").replace(";", "\t") for line in lines]  # it was split at its decimal commas
    if page.kind == "text":
        shown = set(_MARKDOWN.findall(page.text))
        return [_MARKDOWN.sub(lambda mark: mark[0] * (mark[0] in shown), line) for line in lines]
    return lines


def _decoded_again(lines: list[str], page: Page) -> list[str]:
    text, words = "\n".join(lines), set(page.text[:_SAMPLE].split())
    try:
        data = text.encode("cp1252")
    except UnicodeEncodeError:  # so it was not read as that
        return lines
    best = max(
        ("cp1252", *_CODE_PAGES), key=lambda name: len(words & set(data[:_SAMPLE].decode(name, "replace").split()))
    )
    return data.decode(best, "replace").split("\n")


def _without_running_heads(lines: list[str], page: Page) -> list[str]:
    """They may have been joined to the line above or below."""
    shapes = Counter(_shape(line) for line in lines if len(line) <= _LONGEST_HEAD)
    present, stored = _shape(page.text), _shape("\n".join(lines))
    heads = [
        shape
        for shape, _ in shapes.most_common(_MOST_HEADS * 10)
        if len(shape) > 8 and (count := stored.count(shape)) > max(1, len(page.page_starts) / 3)
        if present.count(shape) * 2 <= count
    ]
    pattern = "|".join(re.escape(head).replace("0", r"\d{1,9}") for head in heads[:_MOST_HEADS])
    kept = {" ".join(line.split()) for line in page.text.split("\n")}
    numbers = {line for line in lines if _PAGE_NUMBER.fullmatch(line) and line not in kept}
    lines = [line for line in lines if line not in numbers or (shapes[_shape(line)] == 1 and _is_worded(line))]
    lines = [re.sub(rf"^(?:{pattern})|(?:{pattern})$", "", line).strip() for line in lines] if heads else lines
    # A sentence that they broke is whole again.
    return re.sub(r"(?<=[a-z,])\n(?=[a-z])", " ", "\n".join(filter(None, lines))).split("\n")


def _is_worded(line: str) -> bool:
    """Like "Crab 57", and unlike "7" or "Page 1 of 1"."""
    return line[0].isalpha() and len(re.findall(r"\d+", line)) == 1


def _shape(text: str) -> str:
    return re.sub(r"\d+", "0", text)
