"""Recognises pages without content of their own: redirects, and empty shells that scripts fill."""

import re

from agent.reading.html.blocks import Block
from agent.reading.html.tree import Element

_REFRESH = re.compile(r"""\s*(\d{1,6})[\d.]*\s*[;,]\s*(?:url\s*=\s*)?["']?([^"']+)""", re.IGNORECASE)
_SCRIPT_REDIRECT = re.compile(
    r"""\s*(?:(?:window|document|top|self)\.)*location(?:(?:\.href)?\s*=|\.(?:replace|assign)\()\s*"""
    r"""(["'])([^"'\\]+)\1\s*\)?[;\s]*"""
)
_PLACEHOLDER = re.compile(
    r"^\W*(?:loading|please wait|redirecting|加载中|正在加载).{0,30}$"
    r"|(?:enable|requires?|turn on|without|needs?) javascript"
    r"|javascript (?:is |must be )?(?:required|disabled|enabled)|[启开][用启] ?javascript",
    re.IGNORECASE,
)
_MOUNT_POINT = re.compile(
    r"_*(?:app|root|next|nuxt|gatsby|svelte|application|content|main)(?:[-_]?(?:root|app))?", re.I
)
_SENTENCE_END = re.compile(r"\w[.!?。]$")
_NO_TEXT = 60
_SHORT_TEXT = 400
"""Bytes of main text below which a page is a shell if it has scripts, or scripts and an empty place for them."""
_PROMPT_REFRESH = 1


def redirect_of(root: Element, main: list[Block], header: str) -> str | None:
    """A refresh that is prompt, or that leaves nothing to read, a script that only redirects, or a frameset."""
    little = _size(main) < _SHORT_TEXT
    refreshes = (tag for tag in root.iter("meta") if tag.get("http-equiv", "").lower() == "refresh")
    in_markup = (tag for tag in refreshes if next(tag.iterancestors("noscript"), None) is None)
    for value in (header, *(tag.get("content", "") for tag in in_markup)):
        if (refresh := _REFRESH.match(value)) and (little or int(refresh[1]) <= _PROMPT_REFRESH):
            return refresh[2]
    if frames := [x for frameset in root.iter("frameset") for x in frameset.xpath(".//frame/@src")]:
        return str(frames[-1])  # menus and banners come first
    scripts = (_SCRIPT_REDIRECT.fullmatch(script.text or "") for script in root.iter("script")) if little else ()
    return next((script[2] for script in scripts if script), None)


def is_shell(root: Element, main: list[Block]) -> bool:
    size = _size(main)
    if size >= _SHORT_TEXT or not any("json" not in script.get("type", "") for script in root.iter("script")):
        return False
    waiting = any(map(is_placeholder, main)) or any(
        _PLACEHOLDER.search(x.text_content()) for x in root.iter("noscript")
    )
    # One short sentence may be all that a page has to say, unless there is an empty place for more.
    says_something = any(_SENTENCE_END.search(block.text) for block in main) and not root.xpath(
        "//div[@id][not(node())]"
    )
    return (size < _NO_TEXT and not says_something) or waiting or awaits_content(root, main)


def awaits_content(root: Element, main: list[Block]) -> bool:
    """There is little to read, and an empty place where an application would put more."""
    return _size(main) < _SHORT_TEXT and any(map(_is_empty_mount, root.iter("div", "main", "article", "app-root")))


def has_content(main: list[Block]) -> bool:
    return _size(main) >= _NO_TEXT


def is_placeholder(block: Block) -> bool:
    return len(block.text) < 200 and _PLACEHOLDER.search(block.text) is not None


def _size(main: list[Block]) -> int:
    """Counted only until it is no longer short."""
    size = 0
    for block in main:
        if block.linked < len(block.text) / 2 and block.box.element.tag != "h1" and not is_placeholder(block):
            size += len(block.text.encode())
        if size >= _SHORT_TEXT:
            break
    return size


def _is_empty_mount(element: Element) -> bool:
    named = element.tag != "div" or _MOUNT_POINT.fullmatch(element.get("id", ""))
    return bool(named) and not any(text.strip() for text in element.itertext())
