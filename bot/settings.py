"""Every setting, from the environment and from a .env file, with errors that name the variable and its remedy."""

import io
import os
import re
import sys
from difflib import get_close_matches
from pathlib import Path

from dotenv.parser import parse_stream
from pydantic import Field, SecretStr, ValidationError, field_validator
from pydantic_core import ErrorDetails
from pydantic_settings import BaseSettings, PydanticBaseSettingsSource, SettingsConfigDict

from agent.research_options import ResearchOptions
from bot.engine.options import EngineOptions
from bot.inputs import decode_saved_text
from bot.team.options import TeamOptions
from bot.watches.options import WatchOptions

PREFIX = "FOOTNOTE_"
ENV_FILE = "FOOTNOTE_ENV_FILE"
_QUOTES = "\"'“”‘’"


class SettingsError(Exception):
    """Its message is for the operator, and holds no secret."""


def _default_data_dir() -> Path:
    return Path(os.environ.get("XDG_DATA_HOME") or "~/.local/share").expanduser() / "footnote"


class Settings(BaseSettings, ResearchOptions, EngineOptions, TeamOptions, WatchOptions):
    """Made by `load_settings`, or directly from keyword arguments."""

    model_config = SettingsConfigDict(populate_by_name=True, extra="forbid", hide_input_in_errors=True)

    slack_bot_token: SecretStr | None = Field(
        None, validation_alias="SLACK_BOT_TOKEN", description="The Bot User OAuth Token, which begins with xoxb-."
    )
    slack_app_token: SecretStr | None = Field(
        None,
        validation_alias="SLACK_APP_TOKEN",
        description="An app-level token with connections:write, which begins with xapp-. It selects Socket Mode.",
    )
    slack_signing_secret: SecretStr | None = Field(
        None, validation_alias="SLACK_SIGNING_SECRET", description="For events over HTTP, when there is no app token."
    )
    slack_api_url: str = Field(
        "https://slack.com/api/", validation_alias="SLACK_API_URL", description="The Web API's base, for GovSlack."
    )
    data_dir: Path = Field(
        default_factory=_default_data_dir, description="The folder for the databases and the page cache."
    )
    database_url: str | None = Field(
        None,
        repr=False,
        description="postgresql://user:password@host/name, for several workers. Unset, SQLite in the data folder.",
    )
    log_level: str = Field(
        "info", pattern="^(?i:debug|info|warning|error)$", description="debug, info, warning or error."
    )

    @classmethod
    def settings_customise_sources(
        cls, settings_cls: type[BaseSettings], init_settings: PydanticBaseSettingsSource, *_: object, **__: object
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        return (init_settings,)  # load_settings reads the rest, as it forgives what these sources would misread

    @field_validator("slack_api_url")
    @classmethod
    def _is_api_base(cls, url: str) -> str:
        if not url.startswith(("http://", "https://")):
            raise ValueError("it must begin with https://")
        return url.rstrip("/") + "/"

    @field_validator("data_dir")
    @classmethod
    def _is_folder(cls, path: Path) -> Path:
        if path.expanduser().is_file():
            raise ValueError("it is a file")
        return path.expanduser().absolute()

    @property
    def cache_dir(self) -> Path:
        return self.data_dir / "cache"

    def secrets(self) -> list[str]:
        values = [value.get_secret_value() for _, value in self if isinstance(value, SecretStr)]
        addresses = [*values, *(value for _, value in self if isinstance(value, str))]
        return values + [password for url in addresses for password in re.findall(r"://[^/:@]*:([^@]+)@", url)]


def variable_names() -> dict[str, str]:
    """The variable that sets each field."""
    return {
        name: field.validation_alias if isinstance(field.validation_alias, str) else PREFIX + name.upper()
        for name, field in Settings.model_fields.items()
    }


def load_settings() -> Settings:
    """The environment wins over the file: `.env` in the current folder, or the one that FOOTNOTE_ENV_FILE names."""
    fields = {variable: name for name, variable in variable_names().items()}
    given = _read_env_file() | {name.upper(): value for name, value in os.environ.items() if value.strip()}
    for name in given:
        if name.startswith(PREFIX) and name not in fields and name != ENV_FILE:
            nearest = get_close_matches(name, fields, n=1) or get_close_matches(name.removeprefix(PREFIX), fields, n=1)
            hint = f" Did you mean {nearest[0]}?" if nearest else ""
            print(f"{name} is not a setting, so it is ignored.{hint}", file=sys.stderr)
    values = {fields[name]: value.strip().strip(_QUOTES).strip() for name, value in given.items() if name in fields}
    try:
        return Settings.model_validate({name: value for name, value in values.items() if value})
    except ValidationError as error:
        raise SettingsError("\n".join(map(_explain, error.errors()))) from None


def _read_env_file() -> dict[str, str]:
    path = Path(os.environ.get(ENV_FILE) or ".env").expanduser()
    if not os.environ.get(ENV_FILE) and not path.is_file():
        return {}
    try:
        text = decode_saved_text(path.read_bytes())
    except OSError as error:
        raise SettingsError(f"The settings file {path} cannot be read: {error.strerror}.") from None
    values = {}
    for binding in parse_stream(io.StringIO(text.replace("\xa0", " "), newline=None)):
        if binding.error or (binding.key and binding.value is None):
            line = binding.original.line + re.match(r"\s*", binding.original.string)[0].count("\n")  # type: ignore[index]
            raise SettingsError(f"Line {line} of {path} is not of the form NAME=value. Mend it, or begin it with #.")
        if binding.key and binding.value:
            values[binding.key.upper()] = binding.value
    return values


def _explain(error: ErrorDetails) -> str:
    problem = error["msg"].removeprefix("Value error, ").rstrip(".")
    names = variable_names()
    field = next((name for name, variable in names.items() if error["loc"][:1] in ((name,), (variable,))), None)
    if field is None:
        return f"{problem}."
    return (
        f"{names[field]} is not valid: {problem[:1].lower()}{problem[1:]}. {Settings.model_fields[field].description}"
    )
