"""The docs' links lead somewhere, and their tables name what the code has."""

import re
from typing import Literal, get_args, get_origin

import pytest
from pydantic import BaseModel

from agent import Limits, Report, Request
from agent.report import Evidence
from agent.sources.primary import SOURCES
from bot.settings import variable_names
from tests.docs.pages import FENCED, PAGES, ROOT, read, section


def anchors(page):
    """As GitHub makes them."""
    headings = re.findall(r"^#+ (.*)", FENCED.sub("", read(page)), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    """The file and the anchor of each relative link or picture."""
    for target in re.findall(r'(?:\]\(|src=")(?!https?:)([^)"]+)', FENCED.sub("", read(page))):
        path, _, anchor = target.partition("#")
        yield ((ROOT / page).parent / path).resolve() if path else ROOT / page, anchor


def table(page, heading):
    """For each name in the first column, the names in the rest of its row."""
    rows = re.findall(r"^\| (`.*?) \| (.*)", section(page, heading), re.MULTILINE)
    return {name: set(re.findall(r"`(.*?)`", rest)) for first, rest in rows for name in re.findall(r"`(.*?)`", first)}


def names_within(annotation):
    """The keys and the fixed values that a field can hold, at any depth."""
    if get_origin(annotation) is Literal:
        return set(get_args(annotation))
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        fields = annotation.model_fields
        return set(fields).union(*(names_within(field.annotation) for field in fields.values()))
    return set().union(*map(names_within, get_args(annotation)))


def test_links_and_anchors_resolve():
    broken = [
        f"{page}: {path}#{anchor}"
        for page in PAGES
        for path, anchor in links(page)
        if not path.exists() or (anchor and anchor not in anchors(path))
    ]
    assert broken == []


def test_the_paths_that_pages_name_exist():
    named = {path for page in PAGES for path in re.findall(r"`((?:agent|bot|storage|tests|standins)/\S*)`", read(page))}
    assert {path for path in named if not (ROOT / path).exists()} == {"agent/sources/primary/crates.py"}  # the recipe's


def test_the_readme_leads_to_every_page():
    linked = {path for path, _ in links("README.md")}
    assert [page for page in PAGES if page.startswith("docs/") and ROOT / page not in linked] == []


@pytest.mark.parametrize(("heading", "model"), [("The report", Report), ("Evidence", Evidence)])
def test_the_report_is_documented_key_for_key(heading, model):
    documented = table("docs/python.md", heading)
    assert documented.keys() == model.model_fields.keys()
    for name, field in model.model_fields.items():
        within = names_within(field.annotation)
        if name == "document":  # Only some of a page's keys are promised.
            assert set() < documented[name] <= within
        elif within and name != "evidence":
            assert documented[name] == within, name


def test_the_documented_fields_of_a_request_exist():
    documented = table("docs/python.md", "The request")
    assert documented.keys() <= Request.model_fields.keys()
    assert documented["limits"] == {"agent.Limits", *Limits.model_fields}


def test_every_source_is_listed():
    assert list(table("docs/sources.md", "Use specialised sources")) == [source.name for source in SOURCES]


def test_every_setting_is_listed_and_no_page_names_another():
    known = set(variable_names().values())
    assert set(re.findall(r"^\| `(\w+)`", read("docs/settings.md"), re.MULTILINE)) == known
    named = {name for page in PAGES for name in re.findall(r"FOOTNOTE_\w*[A-Z]\b", read(page))}
    assert named - known == {"FOOTNOTE_ENV_FILE"}
