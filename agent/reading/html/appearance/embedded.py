"""Markup that is shown although it is no part of the page's own tree."""

from agent.reading.html.tree import Element, parse_html

_MOST_NESTED_FRAMES = 3


def unfold_shadow_roots(root: Element) -> None:
    """A declared shadow root takes the place of its host's children, which show only in its slots."""
    for template in reversed(list(root.iter("template"))):
        host = template.getparent()
        if host is None or not (template.get("shadowrootmode") or template.get("shadowroot")):
            continue
        loose = "".join(filter(None, [host.text, *(child.tail for child in host)]))
        children = [child for child in host if child is not template]
        slots = {slot.get("name", ""): slot for slot in reversed(list(template.iter("slot")))}
        for name, slot in slots.items():
            slot.tag = "span"
            given = [child for child in children if child.get("slot", "") == name]
            if given or (not name and loose.strip()):
                slot[:] = given
                slot.text = None
            if not name:
                slot.text = (slot.text or "") + (host.text or "") + (template.tail or "")
        host[:] = [template]
        host.text = template.tail = None
        template.tag = "span"


def unfold_written_frames(root: Element, depth: int = 1) -> None:
    """Frames whose document is in their `srcdoc`."""
    for frame in list(root.iter("iframe")):
        if markup := frame.get("srcdoc"):
            inner = parse_html(markup)
            if depth < _MOST_NESTED_FRAMES:
                unfold_written_frames(inner, depth + 1)
            unfold_shadow_roots(inner)
            frame.tag, frame.text, frame[:] = "div", None, list(inner.iterchildren("body"))
            for body in frame:
                body.tag = "div"
