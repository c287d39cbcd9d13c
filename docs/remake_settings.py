"""Writes docs/settings.md from the settings' own descriptions: python -m docs.remake_settings"""

from pathlib import Path

from agent.evidence.options import EvidenceOptions
from agent.reading.options import ReadingOptions
from agent.reasoners.options import ModelOptions
from agent.sources.options import SourceOptions
from bot.engine.options import EngineOptions
from bot.settings import Settings, variable_names
from bot.team.options import TeamOptions
from bot.watches.options import WatchOptions

PAGE = Path(__file__).with_name("settings.md")
GROUPS = {
    "Slack and storage": Settings,
    "Language model": ModelOptions,
    "Search and sources": SourceOptions,
    "Reading": ReadingOptions,
    "Local models and evidence": EvidenceOptions,
    "Team": TeamOptions,
    "Watches": WatchOptions,
    "Service": EngineOptions,
}
INTRODUCTION = """# Settings

Settings come from the environment, then from `.env` in the current folder, or from the file that `FOOTNOTE_ENV_FILE`
names. An empty value counts as unset. Lists are parted by commas or spaces. A wrong value stops the command with exit
code 2 and names the variable; an unknown `FOOTNOTE_` name gets a warning. `footnote doctor` tries them all out.

A channel's own limits are set [in Slack](guide/limits.md). `python -m docs.remake_settings` writes this page.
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


def page() -> str:
    lines = [INTRODUCTION]
    for heading, group in GROUPS.items():
        lines += [f"## {heading}\n", "| Variable | Default | Meaning |", "|---|---|---|"]
        for name in (name for name in vars(group)["__annotations__"] if name in Settings.model_fields):
            lines.append(
                f"| `{variable_names()[name]}` | {shown_default(name)} | {Settings.model_fields[name].description} |"
            )
        lines.append("")
    return "\n".join(lines)


if __name__ == "__main__":
    PAGE.write_text(page())
