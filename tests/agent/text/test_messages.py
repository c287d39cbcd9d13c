import ast
import csv
import re
import tomllib
from datetime import date
from functools import cache
from pathlib import Path
from string import Formatter
from typing import get_args

import pytest

from agent.failure import FailureKind
from agent.text.messages import LANGUAGES, in_language, translate, translate_count, translate_date, translate_stored

ROOT = Path(__file__).parents[3]
CATALOGUE = tomllib.loads((ROOT / "agent/text/messages.toml").read_text(encoding="utf-8"))
# Which argument holds the catalogue's key.
MARKERS = {"translate": 0, "translatable": 0, "translate_count": 2}
# Slack's limits on the first argument. `plain` is given its own.
LONGEST = {"button": 75, "header": 150, "dropdown": 150}


@cache
def calls():
    texts = (
        path.read_text(encoding="utf-8") for part in ("agent", "bot") for path in sorted((ROOT / part).rglob("*.py"))
    )
    trees = (ast.parse(text) for text in texts if "translat" in text)
    return [node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Call)]


def name_of(call):
    return getattr(call.func, "id", None) or getattr(call.func, "attr", None)


def key_of(call):
    if isinstance(call, ast.Call) and (at := MARKERS.get(getattr(call.func, "id", None))) is not None:
        return getattr(call.args[at], "value", None) if isinstance(call.args[at], ast.Constant) else None
    return None


def sources():
    """Every phrase that may be looked up: in code, in the template, and in the data that rates and labels pages."""
    keys = [key for call in calls() if (key := key_of(call))]
    for template in (ROOT / "bot/export").glob("*.j2"):
        keys += re.findall(r'translate\("([^"]+)"', template.read_text(encoding="utf-8"))
    keys += [kind.replace("_", " ") for kind in get_args(FailureKind)]
    lines = (ROOT / "agent/evidence/sites.csv").read_text(encoding="utf-8").splitlines()
    for site in csv.DictReader(line for line in lines if not line.startswith("#")):
        keys += [site["reason"], *(label for label in site["labels"].split("|") if not label.startswith("by-"))]
    return list(dict.fromkeys(filter(None, keys)))


def translations():
    for english, entry in CATALOGUE.items():
        for forms in entry.values():
            yield from ((english, form) for form in ([forms] if isinstance(forms, str) else forms))


def fixed_parts(text):
    placeholders = {(name, spec) for _, name, spec, _ in Formatter().parse(text) if name is not None}
    return placeholders, sorted(re.findall("`[^`]*`", text)), text.count("*")


def test_every_phrase_is_in_every_language():
    assert [key for key in sources() if CATALOGUE.get(key, {}).keys() != set(LANGUAGES) - {"en"}] == []


def test_the_catalogue_is_sorted_and_has_nothing_unused():
    assert CATALOGUE.keys() - sources() == set()
    assert list(CATALOGUE) == sorted(CATALOGUE, key=lambda key: (key.casefold(), key))


def test_translations_keep_placeholders_code_and_emphasis():
    assert [pair for pair in translations() if fixed_parts(pair[0]) != fixed_parts(pair[1])] == []


def test_no_phrase_is_filled_in_before_it_is_looked_up():
    marked = [call for call in calls() if getattr(call.func, "id", None) in MARKERS]
    assert [ast.unparse(call) for call in marked if any(isinstance(arg, ast.JoinedStr) for arg in call.args)] == []


def test_labels_fit_slacks_limits():
    from bot.slack.blocks.actions import EXPORT_LABELS, MENU_LABELS

    limits = dict.fromkeys([*MENU_LABELS.values(), *EXPORT_LABELS.values()], 75)
    for call in calls():
        if (name := name_of(call)) in (*LONGEST, "plain") and call.args:
            for key in filter(None, map(key_of, ast.walk(call.args[0]))):
                limits[key] = min(limits.get(key, 3000), LONGEST.get(name) or call.args[1].value)
    assert limits["Channel settings"] == 24
    assert [text for english, text in translations() if len(text) > limits.get(english, 3000)] == []


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        ("en", ["0 pages read", "1 page read", "1,200 pages read"]),
        ("pt", ["0 pages read", "1 page read", "1,200 pages read"]),
        ("de", ["0 Seiten gelesen", "1 Seite gelesen", "1.200 Seiten gelesen"]),
        ("fr", ["0 page lue", "1 page lue", "1\u202f200 pages lues"]),
    ],
)
def test_counts_follow_the_language(language, expected):
    with in_language(language):
        assert [translate_count(n, "{count:,} page read", "{count:,} pages read") for n in (0, 1, 1200)] == expected


def test_values_are_never_read_as_placeholders():
    with in_language("de"):
        assert translate("Fact check: {question}", question="{0} 1,5") == "Faktencheck: {0} 1,5"
        assert translate_date(date(2026, 6, 3), "3 June", "MMMMd") == "3. Juni"


@pytest.mark.parametrize(
    ("stored", "shown"),
    [
        ("blocked: the site answered 403", "blockiert: die Website antwortete mit 403"),
        (
            "its page 2 was not read: the page needs a login",
            "Seite 2 wurde nicht gelesen: die Seite erfordert eine Anmeldung",
        ),
        ("paywall: words that nobody translated {x}", "Bezahlschranke: words that nobody translated {x}"),
        ("the operator's own reason to trust it", "the operator's own reason to trust it"),
    ],
)
def test_stored_english_is_translated_as_far_as_it_is_known(stored, shown):
    assert translate_stored(stored) == stored
    with in_language("de"):
        assert translate_stored(stored) == shown
