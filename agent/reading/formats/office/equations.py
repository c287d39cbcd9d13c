"""An Office equation on one line: x=(-b±√(b²-4ac))/(2a)."""

import re

from agent.reading.builder import raised
from agent.reading.formats.office.markup import Element, M, attribute, is_true, name_of


def equation(node: Element | None) -> str:
    if node is None or (kind := name_of(node)).endswith("Pr"):
        return ""

    def part(name: str) -> str:
        return equation(node.find(M + name))

    def sign(name: str, default: str) -> str:
        return attribute(node, f"{M}{kind}Pr/{M}{name}", f"{M}val", default)

    match kind:
        case "t":
            return node.text or ""
        case "f":
            if sign("type", "") == "noBar":
                return f"{part('num')}; {part('den')}"
            # 1½ must not become 11/2.
            return f"{' ' * equation(node.getprevious())[-1:].isdigit()}{_whole(part('num'))}/{_whole(part('den'))}"
        case "sSup" | "sSub" | "sSubSup":
            return part("e") + _below(part("sub")) + _above(part("sup"))
        case "sPre":
            return _below(part("sub")) + _above(part("sup")) + part("e")
        case "limLow" | "limUpp":
            return part("e") + (_below if kind == "limLow" else _above)(part("lim"))
        case "rad":
            return ("" if is_true(sign("degHide", "")) else _above(part("deg"))) + f"√{_whole(part('e'))}"
        case "nary":
            return f"{sign('chr', '∫')}{_below(part('sub'))}{_above(part('sup'))} {part('e')}"
        case "func":
            return f"{part('fName')} {part('e')}"
        case "acc" | "bar":
            return part("e") + sign("chr", "\u0302" if kind == "acc" else "\u0305")
        case "d":
            inside = sign("sepChr", "|").join(map(equation, node.iterfind(f"{M}e")))
            return sign("begChr", "(") + inside + sign("endChr", ")")
        case "m" | "eqArr" | "oMathPara" | "mr":
            return (", " if kind == "mr" else "; ").join(filter(None, map(equation, node)))
    return "".join(map(equation, node))


def _whole(text: str) -> str:
    return text if re.fullmatch(r"[\d.,]+|[^\W\d]|\([^()]*\)", text := text.strip()) else f"({text})"


def _above(text: str) -> str:
    return text and (raised(text) or f"^{_whole(text)}")


def _below(text: str) -> str:
    return text and f"_{_whole(text)}"
