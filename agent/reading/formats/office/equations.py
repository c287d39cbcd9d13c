"""An Office equation on one line: x=(-b±√(b²-4ac))/(2a)."""

from agent.reading.formats.office.markup import Element, M, attribute, is_true
from agent.reading.formats.xml_tree import name_of
from agent.reading.notation import above, below, term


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
            return f"{' ' * equation(node.getprevious())[-1:].isdigit()}{term(part('num'))}/{term(part('den'))}"
        case "sSup" | "sSub" | "sSubSup":
            return part("e") + below(part("sub")) + above(part("sup"))
        case "sPre":
            return below(part("sub")) + above(part("sup")) + part("e")
        case "limLow" | "limUpp":
            return part("e") + (below if kind == "limLow" else above)(part("lim"))
        case "rad":
            return ("" if is_true(sign("degHide", "")) else above(part("deg"))) + f"√{term(part('e'))}"
        case "nary":
            return f"{sign('chr', '∫')}{below(part('sub'))}{above(part('sup'))} {part('e')}"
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
