"""Writes docs/settings.md from the settings' own descriptions: python -m docs.remake_settings"""

from pathlib import Path

from agent.evidence.options import EvidenceOptions
from agent.llm.options import ModelOptions
from agent.reading.options import ReadingOptions
from agent.sources.options import SourceOptions
from bot.engine.options import EngineOptions
from bot.policy.options import PolicyOptions
from bot.settings import Settings, variable_names
from bot.watches.options import WatchOptions

PAGE = Path(__file__).with_name("settings.md")
GROUPS = {
    "Slack and storage": Settings,
    "Language model": ModelOptions,
    "Search and sources": SourceOptions,
    "Reading": ReadingOptions,
    "Local models and evidence": EvidenceOptions,
    "Team": PolicyOptions,
    "Watches": WatchOptions,
    "Service": EngineOptions,
}
INTRODUCTION = """# Settings

Settings come from the environment, then from `.env` in the current folder, or the file named in `FOOTNOTE_ENV_FILE`.

- An empty value counts as unset. Separate a list's items with commas or spaces.
- Paths may hold `~`, `$NAME` and `${NAME}`; write `$$` for a plain `$`.
- A wrong value, an ambiguous number like `1.000` or an unknown `FOOTNOTE_` name stops the command.
- So does a name that is misspelt or lacks its prefix, if it is in Footnote's own file or limits spending, access or
  retention. If that variable is another program's, set the `FOOTNOTE_` one too, even to nothing.

`python -m docs.remake_settings` writes this page.
"""


def shown_default(name: str) -> str:
    default = Settings.model_fields[name].get_default(call_default_factory=True)
    if name == "data_dir":
        default = "~/.local/share/footnote"
    elif isinstance(default, list):
        default = ",".join(default)
    elif isinstance(default, bool):
        default = str(default).lower()
    return "" if default in (None, "") else f"`{default}`"


def grouped_names() -> dict[str, list[str]]:
    """Every setting, under the first group that has it. `Settings` has them all, so it takes those that are left."""
    groups: dict[str, list[str]] = {heading: [] for heading in GROUPS}
    narrowest_first = sorted(GROUPS, key=lambda heading: GROUPS[heading] is Settings)
    for heading in narrowest_first:
        placed = {name for names in groups.values() for name in names}
        groups[heading] = [name for name in GROUPS[heading].model_fields if name not in placed]
    return groups


def page() -> str:
    lines = [INTRODUCTION]
    for heading, names in grouped_names().items():
        lines += [f"## {heading}\n", "| Variable | Default | Meaning |", "|---|---|---|"]
        for name in names:
            lines.append(
                f"| `{variable_names()[name]}` | {shown_default(name)} | {Settings.model_fields[name].description} |"
            )
        lines.append("")
    return "\n".join(lines)


if __name__ == "__main__":
    PAGE.write_text(page())
