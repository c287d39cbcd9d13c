"""Recognises pages without content of their own: redirects, and empty shells that scripts fill."""

import re
from bisect import bisect_left
from itertools import islice

from agent.reading.html.blocks import Block
from agent.reading.html.choice import Choice
from agent.reading.html.cues import names_of, role_mask
from agent.reading.html.tree import Element, is_hidden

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
_LOADING = re.compile(
    r"\W*(?:loading|fetching|wird geladen|chargement|cargando|加载中|正在加载|読み込み中)"
    r"(?: [\w ]{1,30})?(?:\.\.\.|…)?",
    re.IGNORECASE,
)
_BESIDE = role_mask(
    "navigation", "header", "footer", "aside", "related", "comments", "overlay", "promotion", "social", "form", "review"
)
_UNSEEN = role_mask("unseen")
_DATA_NAMES = frozenset({"price", "prices", "pricing", "plans", "table", "data", "rates", "results", "schedule"})
_NOT_DATA = re.compile(r"comment|more|video|player|form|review|image|related|ad\b", re.IGNORECASE)
_SENTENCE_END = re.compile(r"\w[.!?。]$")
_NO_TEXT = 60
_SHORT_TEXT = 400
"""Bytes of main text below which a page is a shell if it has scripts, or scripts and an empty place for them."""
_PROMPT_REFRESH = 1


def redirect_of(root: Element, main: list[Block], header: str) -> str | None:
    """A refresh that is prompt, or that leaves nothing to read, a script that only redirects, or a frameset."""
    little = _size(main) < _SHORT_TEXT
    in_markup = root.xpath("//meta[translate(@http-equiv, 'REFSH', 'refsh') = 'refresh'][not(ancestor::noscript)]")
    for value in (header, *(tag.get("content", "") for tag in in_markup)):
        if (refresh := _REFRESH.match(value)) and (little or int(refresh[1]) <= _PROMPT_REFRESH):
            return refresh[2]
    if frames := root.xpath("//frameset//frame/@src"):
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


def awaits_data(choice: Choice) -> bool:
    """There is text to read, but among it a place that a script has yet to fill."""
    outline, chosen = choice.view.outline, choice.numbers
    scripts = [script for script in choice.view.root.iter("script") if "json" not in script.get("type", "")]
    if not chosen or not scripts:
        return False
    code = " ".join(script.text for script in scripts if script.text and len(script.text) < 20_000)
    for box in outline.boxes[1:]:
        if box.hidden or box.last - box.first > 1 or not box.parent:
            continue
        text = outline.blocks[box.first].text if box.last > box.first else ""
        is_waiting = len(text) < 50 and _LOADING.fullmatch(text) and not _NOT_DATA.search(text)
        follows_main = bisect_left(chosen, box.first - 1) < bisect_left(chosen, box.first + bool(text))
        if follows_main and (is_waiting or (not text and _is_kept_for_data(box.element, code))):
            around = [box.element, *islice(box.element.iterancestors("div", "section", "aside", "form"), 2)]
            if not any(
                names_of(x)[1] & (_BESIDE | _UNSEEN) or _NOT_DATA.search(x.get("id", "")) or is_hidden(x)
                for x in around
            ):
                return True
    return False


def _is_kept_for_data(element: Element, code: str) -> bool:
    if element.tag == "tbody":
        return element.getprevious() is not None and element.getprevious().tag == "thead"
    if element.get("aria-busy") == "true":
        return True
    name = element.get("id")
    if not name or len(element) or element.tag not in ("div", "table", "ul", "section", "p"):
        return False
    is_filled = re.search(
        rf"""["'#]{re.escape(name)}["']\)\s*\.(?:innerHTML|textContent|innerText|append|html)""", code
    )
    return bool(is_filled or element.tag == "table" or names_of(element)[0] & _DATA_NAMES)


def has_content(main: list[Block]) -> bool:
    return _size(main) >= _NO_TEXT


def is_placeholder(block: Block) -> bool:
    return len(block.text) < 200 and _PLACEHOLDER.search(block.text) is not None


def _size(main: list[Block]) -> int:
    prose = (block for block in main if block.box.element.tag != "h1" and not is_placeholder(block))
    return sum(len(block.text.encode()) for block in prose if block.linked < len(block.text) / 2)


def _is_empty_mount(element: Element) -> bool:
    named = element.tag != "div" or _MOUNT_POINT.fullmatch(element.get("id", ""))
    return bool(named) and not any(text.strip() for text in element.itertext())
