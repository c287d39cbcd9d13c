"""Writes docs/settings.md from the settings' own descriptions: python -m docs.remake_settings"""

from pathlib import Path

from agent.evidence.options import EvidenceOptions
from agent.llm.options import ModelOptions
from agent.reading.options import ReadingOptions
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
names. A wrong value stops the command with exit code 2 and names the variable. `footnote doctor` tries them all out.

- An empty value counts as unset. Lists are parted by commas or spaces.
- `12,5`, `1,000.50` and, for dollars, `$20` are read as meant. `1.000` and `1,000` are refused as ambiguous.
- Paths may hold `~`, `$NAME` and `${NAME}`; `$$` is a plain `$`. Secrets and addresses stay as typed.
- An unknown `FOOTNOTE_` name stops the command. So does a setting that is misspelt or lacks its prefix, if it is in
  Footnote's own file (one with a `FOOTNOTE_` or `SLACK_` line) or limits spending, access or retention. If such a
  variable is another program's, set the `FOOTNOTE_` one too, even to nothing. Others, such as `MODEL` or
  `DATABASE_URL` in the environment, are left alone, and `doctor` lists them.
- A settings file or data folder that every user can read is made private when it is first used.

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
