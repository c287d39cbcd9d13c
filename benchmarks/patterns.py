"""Looks for regular expressions whose time grows faster than their input.

    python -m benchmarks.patterns [PATH...]

Each pattern in the source is given long runs of pieces that are made from its own literals and classes. A finding is
real only if such text can reach the pattern: where the caller bounds the length first, say so with `# bounded` at the
end of the line on which the pattern or its statement begins. Patterns that are built from a function's own variables
are not tried.
"""

import argparse
import ast
import importlib
import random
import re
import signal
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from re import _parser

SIZE = 6000
NOTICEABLE_SECONDS, HOPELESS_SECONDS = 0.004, 0.5
SAMPLES = 12
CATEGORIES = {
    "DIGIT": "1",
    "SPACE": " \n",
    "WORD": "aA1_é中",
    "NOT_DIGIT": "a .",
    "NOT_SPACE": "a1.",
    "NOT_WORD": " .-",
}
METHODS = {"compile", "match", "fullmatch", "search", "findall", "finditer", "split", "sub"}

Attack = tuple[str, str]
"""An opening, and the piece that is repeated after it."""


def character(kind: str, value, chance: random.Random, own: str) -> str:
    if kind == "IN" and str(value[0][0]) != "NEGATE":
        member, detail = chance.choice(value)
        return character(str(member), detail, chance, own)
    if kind == "CATEGORY":
        return chance.choice(CATEGORIES[str(value).removeprefix("CATEGORY_")])
    if kind in ("LITERAL", "RANGE"):
        return chr(value if kind == "LITERAL" else value[0])
    return chance.choice("a1 " * 3 + own)


def sample(nodes, chance: random.Random, own: str, opening: str, attacks: set[Attack]) -> str:
    """Text that the nodes might match. On the way, notes what could be repeated, and the text that leads to it."""
    text = ""
    for node, value in nodes:
        kind, before = str(node), opening + text
        if kind.endswith("_REPEAT"):
            least, most, body = value
            piece = sample(body, chance, own, before, attacks)
            if most > 100:
                attacks.update({(before, piece), ("", piece), ("", before + piece), ("", f"{before}{piece} ")})
            text += piece * chance.choice([least, max(least, 1)])
        elif kind == "BRANCH":
            text += chance.choice([sample(branch, chance, own, before, attacks) for branch in value[1]])
        elif kind in ("SUBPATTERN", "ATOMIC_GROUP"):
            text += sample(value[-1] if kind == "SUBPATTERN" else value, chance, own, before, attacks)
        elif kind in ("ASSERT", "ASSERT_NOT"):
            looked_at = sample(value[1], chance, own, before, attacks)
            text += looked_at if kind == "ASSERT" and value[0] < 0 and not before else ""
        elif kind in ("LITERAL", "NOT_LITERAL", "ANY", "IN"):
            text += character(kind, value, chance, own)
    return text


def attacks_on(pattern: re.Pattern) -> list[Attack]:
    tree, chance = _parser.parse(pattern.pattern, pattern.flags), random.Random(0)
    attacks: set[Attack] = set()
    whole = [sample(tree, chance, "", "", attacks) for _ in range(SAMPLES)]
    for _ in range(SAMPLES):
        sample(tree, chance, "".join(whole), "", attacks)
    if attacks:
        for text in filter(None, whole):
            start, end = sorted(chance.choices(range(len(text) + 1), k=2))
            attacks.update({("", text[:-1]), (text[:start], text[start:end])})
    return sorted(attack for attack in attacks if attack[1])


def give_up(*_: object) -> None:
    raise TimeoutError


def seconds(pattern: re.Pattern, method: str, attack: Attack, size: int) -> float:
    text = attack[0] + attack[1] * (size // len(attack[1])) + "\0\n\0"
    subject = text.encode("latin-1", "replace") if isinstance(pattern.pattern, bytes) else text
    started = time.thread_time()
    signal.setitimer(signal.ITIMER_VIRTUAL, HOPELESS_SECONDS)
    try:
        getattr(pattern, method)(subject)
    except TimeoutError:
        return float("inf")
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    return time.thread_time() - started


def slow_attack(pattern: re.Pattern, method: str) -> tuple[Attack, float] | None:
    """One on which four times the text takes over nine times as long, three times running."""
    for attack in attacks_on(pattern):
        for _ in range(3):
            took = seconds(pattern, method, attack, SIZE)
            if took < NOTICEABLE_SECONDS or took < 9 * seconds(pattern, method, attack, SIZE // 4):
                break
        else:
            return attack, took
    return None


def held_patterns(value: object) -> Iterator[re.Pattern]:
    """Those compiled, and the strings in tables that look like patterns."""
    if isinstance(value, re.Pattern):
        yield value
    elif isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            if isinstance(item, str) and re.search(r"\\[bdsw]|\(\?|\][*+]", item):
                yield re.compile(item, re.IGNORECASE)
            else:
                yield from held_patterns(item)


def patterns_in(path: Path) -> Iterator[tuple[int, re.Pattern, str]]:
    """Each with its line, and the costliest way in which the file uses it."""
    source = path.read_text()
    names = vars(importlib.import_module(".".join(path.with_suffix("").parts).removesuffix(".__init__")))
    for statement in ast.parse(source).body:
        if isinstance(statement, ast.Assign | ast.AnnAssign):
            name = ast.unparse(statement.targets[0] if isinstance(statement, ast.Assign) else statement.target)
            uses = set(re.findall(rf"\b{re.escape(name)}\b(?![:\w]| =)\.?(\w*)", source)) - {"pattern"}
            anchored = uses and uses <= {"match", "fullmatch"} and name.startswith("_")
            for pattern in held_patterns(names.get(name)):
                yield statement.lineno, pattern, min(uses) if anchored else "findall"
            continue
        for call in ast.walk(statement):
            if isinstance(call, ast.Call) and ast.unparse(call.func) in {f"re.{method}" for method in METHODS}:
                flags = re.findall(r"\bre\.([A-Z]+)\b", ast.unparse(call))
                try:
                    pattern = re.compile(eval(ast.unparse(call.args[0]), names), sum({re.RegexFlag[f] for f in flags}))
                except NameError:
                    continue
                yield call.lineno, pattern, call.func.attr if call.func.attr.endswith("match") else "findall"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("paths", nargs="*", type=Path, default=[Path("agent"), Path("storage"), Path("bot")])
    files = [file for path in parser.parse_args().paths for file in (sorted(path.rglob("*.py")) or [path])]
    signal.signal(signal.SIGVTALRM, give_up)
    tried = findings = 0
    for file in files:
        source = file.read_text()
        for line, pattern, method in patterns_in(file) if re.search(r"\bre\.", source) else ():
            if "# bounded" in source.splitlines()[line - 1]:
                continue
            tried += 1
            if found := slow_attack(pattern, method):
                findings += 1
                (opening, piece), took = found
                print(
                    f"{file}:{line} {pattern.pattern[:50]!r}: {opening!r} + run of {piece!r}, {took:.3f} s", flush=True
                )
    print(f"{findings} of {tried} patterns grow faster than their input")
    sys.exit(bool(findings))


if __name__ == "__main__":
    main()
