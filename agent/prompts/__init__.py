"""Prompts are the text files beside this one. A missing variable is an error."""

from jinja2 import Environment, PackageLoader, StrictUndefined


def as_data(text: object) -> str:
    """Outside text on one line and without angle brackets, so it can neither close a tag nor pose as a passage."""
    lines = str(text).replace("<", "‹").replace(">", "›").replace("\t", " | ").splitlines()
    return " / ".join(" ".join(line.split()) for line in lines if line.strip())


_templates = Environment(
    loader=PackageLoader("agent", "prompts"), undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
)
_templates.filters["data"] = as_data


def render(name: str, /, **variables: object) -> str:
    return _templates.get_template(f"{name}.txt").render(**variables).strip()
