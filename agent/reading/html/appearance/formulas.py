"""Writes each formula once, on one line. Libraries that draw formulas keep a MathML copy, which is the one read."""

import re

from agent.reading.html.tree import Element, replace_with_text
from agent.reading.notation import above, below, term

_WRAPPER = re.compile(r"(?:^| )(?:katex|mwe-math-element|MathJax(?:_SVG|_CHTML)?)(?: |$)")
_UNSHOWN = ("annotation", "annotation-xml", "mphantom")
_DEEPEST = 40


def write_formulas(root: Element) -> None:
    for script in [x for x in root.iter("script") if x.get("type", "").startswith("math/tex")]:
        drawn = script.getprevious()
        if drawn is None or "MathJax" not in drawn.get("class", "") or next(drawn.iter("math"), None) is None:
            if drawn is not None and "MathJax" in drawn.get("class", ""):
                replace_with_text(drawn, "")
            replace_with_text(script, _from_tex(script.text or ""))
    for math in list(root.iter("math")):
        near = [*math.iterancestors()][:4]
        wrappers = [x for x in near if x.tag == "mjx-container" or _WRAPPER.search(x.get("class", ""))]
        shown = wrappers[-1] if wrappers else math
        preview = shown.getprevious()
        if preview is not None and "MathJax_Preview" in preview.get("class", ""):
            replace_with_text(preview, "")
        replace_with_text(shown, _written(math))


def _from_tex(source: str) -> str:
    """Powers and simple fractions; the rest of TeX reads well enough."""
    source = re.sub(r"(?<=\d)(?=\\[dt]?frac\b)", " ", source)  # 1½ must not read as 11/2.
    source = re.sub(r"\\[dt]?frac\{([^{}]*)\}\{([^{}]*)\}", lambda m: f"{term(m[1])}/{term(m[2])}", source)
    source = re.sub(r"\^(?:\{([^{}]*)\}|(\d))", lambda m: above(m[1] or m[2] or ""), source)
    return re.sub(r"\\cdot\b", "·", re.sub(r"\\times(?![a-z])", "×", source))


def _written(element: Element, depth: int = 0) -> str:
    if depth > _DEEPEST:
        return " ".join(element.itertext())
    parts = [_written(child, depth + 1) for child in element if child.tag not in _UNSHOWN]
    match element.tag, parts:
        case "mfrac", [numerator, denominator]:
            # 1½ must not read as 11/2.
            after_number = element.getprevious() is not None and element.getprevious().tag == "mn"
            return f"{' ' * after_number}{term(numerator)}/{term(denominator)}"
        case "msup", [base, power]:
            return base + above(power)
        case "msub" | "munder", [base, index]:
            return base + below(index)
        case "msubsup" | "munderover", [base, index, power]:
            return base + below(index) + above(power)
        case "msqrt", _:
            return f"√{term(''.join(parts))}"
        case "mroot", [base, degree]:
            return f"{term(base)}^(1/{term(degree)})"
        case "mfenced", _:
            return element.get("open", "(") + ", ".join(parts) + element.get("close", ")")
        case "mtable" | "mtr", _:
            return ("; " if element.tag == "mtable" else " ").join(parts)
        case "mspace", _:
            return " "
    own = re.sub("[\u2061-\u2064]", "", element.text or "")
    return (own if element.tag == "mtext" else own.strip()) + "".join(parts)
