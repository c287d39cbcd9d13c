"""Renders the templates in a package's `prompts` folder. A missing variable is an error."""

from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined


def as_data(text: object) -> str:
    """Outside text on one line and without angle brackets, so it can neither close a tag nor pose as a passage."""
    lines = str(text).replace("<", "‹").replace(">", "›").replace("\t", " | ").splitlines()
    return " / ".join(" ".join(line.split()) for line in lines if line.strip())


def render(package: str, name: str, /, **variables: object) -> str:
    return _templates(package).get_template(f"{name}.txt").render(**variables).strip()


@cache
def _templates(package: str) -> Environment:
    loader = PackageLoader(package, "prompts")
    templates = Environment(loader=loader, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    templates.filters["data"] = as_data
    return templates
