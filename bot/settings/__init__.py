"""Every setting, from the environment and from a .env file, with errors that name the variable and its remedy."""

import json
import os
import re
import sys
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import get_args
from urllib.parse import quote, unquote, unquote_plus

from pydantic import Field, SecretStr, ValidationError, field_validator
from pydantic_core import ErrorDetails
from pydantic_settings import BaseSettings, PydanticBaseSettingsSource, SettingsConfigDict

from agent.research.options import ResearchOptions
from bot.engine.options import EngineOptions
from bot.policy.options import PolicyOptions
from bot.settings.env_file import EnvFileError, read_env_file, unquoted
from bot.settings.names import ENV_FILE, PREFIX, Misnamed, Names
from bot.settings.private_files import make_data_private, make_private
from bot.settings.values import expanded_path, plain_number
from bot.slack.options import SlackOptions
from bot.watches.options import WatchOptions

_LIMITS = ("retention_days", *(name for name in PolicyOptions.model_fields if name != "library_dir"))
"""Ignoring one of these would spend, open or keep more than the operator meant."""


class SettingsError(Exception):
    """Its message is for the operator, and holds no secret."""


def _default_data_dir() -> Path:
    return Path(os.environ.get("XDG_DATA_HOME") or "~/.local/share").expanduser() / "footnote"


class Settings(BaseSettings, ResearchOptions, EngineOptions, PolicyOptions, WatchOptions, SlackOptions):
    """Made by `load_settings`, or directly from keyword arguments."""

    model_config = SettingsConfigDict(populate_by_name=True, extra="forbid", hide_input_in_errors=True)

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

    @field_validator("data_dir")
    @classmethod
    def _is_folder(cls, path: Path) -> Path:
        if os.path.isfile(path.expanduser()):
            raise ValueError("it is a file")
        return path.expanduser().absolute()

    @property
    def cache_dir(self) -> Path:
        return self.data_dir / "cache"

    def secrets(self) -> list[str]:
        """Each as it was typed, and as an address, a JSON log line or an error's text would spell it."""
        values = [value.get_secret_value() for _, value in self if isinstance(value, SecretStr)]
        addresses = [*values, *(value for _, value in self if isinstance(value, str))]
        values += [password for address in addresses for password in _passwords_in(address)]
        spellings = [
            spelling
            for value in values
            for spelling in (value, quote(value, safe=""), quote(value, safe=" +"), repr(value)[1:-1])
        ]
        return list(dict.fromkeys(filter(None, [*spellings, *(json.dumps(each)[1:-1] for each in spellings)])))


def _passwords_in(address: str) -> list[str]:
    rest = address.partition("://")[2]
    typed = [rest.rpartition("@")[0].partition(":")[2], *re.findall(r"password=([^&]+)", rest)]
    return [*typed, *map(unquote, typed), *map(unquote_plus, typed)]


def variable_names() -> dict[str, str]:
    """The variable that sets each field."""
    return {
        name: field.validation_alias if isinstance(field.validation_alias, str) else PREFIX + name.upper()
        for name, field in Settings.model_fields.items()
    }


def load_settings() -> Settings:
    """The environment wins over the file: `.env` in the current folder, or the one that FOOTNOTE_ENV_FILE names.

    The file and the data folder are made private, if they are not.
    """
    path, fields = env_file(), {variable: name for name, variable in variable_names().items()}
    in_file = _read(path)
    has_secret = any(in_file.get(name) and SecretStr in _types(field) for name, field in fields.items())
    if path and (_is_ours(in_file) or has_secret) and make_private(path):
        print(f"{path} is for secrets, so from now on only you can read it.", file=sys.stderr)
    misnamed = _misnamed(in_file)
    problems = [str(each) for each in misnamed if each.certain]
    for each in misnamed:
        if not each.certain and each.name in in_file:
            print(f"{path}: {each}", file=sys.stderr)
    given = {name: value for source in (in_file, _environment()) for name, value in source.items() if value}
    values, variables = {}, given | {name: value for name, value in os.environ.items() if value}
    for name in filter(given.__contains__, fields):
        try:
            values[fields[name]] = _as_meant(fields[name], given[name], variables)
        except ValueError as error:
            problems.append(_not_valid(fields[name], str(error)))
    try:
        settings = Settings.model_validate(values)
    except ValidationError as error:
        raise SettingsError("\n".join([*problems, *map(_explain, error.errors())])) from None
    if problems:
        raise SettingsError("\n".join(problems))
    make_data_private(settings.data_dir)
    return settings


def env_file() -> Path | None:
    if not (named := unquoted(os.environ.get(ENV_FILE, ""))):
        return Path(".env") if os.path.isfile(".env") else None
    try:
        return Path(expanded_path(named, os.environ))
    except ValueError as error:
        raise SettingsError(f"{ENV_FILE} is not valid: {error}.") from None


def lookalikes() -> list[Misnamed]:
    """Variables of the environment that resemble a setting, and were left to other programs."""
    return list(_names().misnamed(_environment(), _named(_read(env_file())), ours=False))


def _environment() -> dict[str, str]:
    return {name.upper(): unquoted(value) for name, value in os.environ.items()}


def _read(path: Path | None) -> dict[str, str]:
    try:
        return read_env_file(path) if path else {}
    except EnvFileError as error:
        raise SettingsError(str(error)) from None


def _is_ours(in_file: Mapping[str, str]) -> bool:
    """`footnote ask` may be run in the folder of another project, which has a .env of its own."""
    return bool(os.environ.get(ENV_FILE)) or any(name.startswith((PREFIX, "SLACK_")) for name in in_file)


def _misnamed(in_file: Mapping[str, str]) -> list[Misnamed]:
    names, environment, named = _names(), _environment(), _named(in_file)
    found = [*names.misnamed(environment, named, ours=False), *names.misnamed(in_file, named, _is_ours(in_file))]
    return list({each.name: each for each in sorted(found, key=lambda each: each.certain)}.values())


def _named(in_file: Mapping[str, str]) -> set[str]:
    """An empty FOOTNOTE_ variable says that its namesake is another program's. .env.example leaves others empty."""
    return {name for name, value in (*in_file.items(), *_environment().items()) if value or name.startswith(PREFIX)}


def _names() -> Names:
    names = variable_names()
    return Names([*names.values(), ENV_FILE], {names[field]: partial(_could_be, field) for field in _LIMITS})


def _could_be(field: str, value: str) -> bool:
    if _types(field) & {int, float}:
        return bool(re.match(r"\W*\d", value))
    try:
        PolicyOptions.model_validate({field: value})
    except ValidationError:
        return value.startswith("#")  # a channel's name
    return True


def _types(field: str) -> set[object]:
    annotation = Settings.model_fields[field].annotation
    return {annotation, *get_args(annotation)}


def _as_meant(field: str, typed: str, variables: Mapping[str, str]) -> str:
    types = _types(field)
    if types & {int, float}:
        return plain_number(typed, dollars="dollars" in (Settings.model_fields[field].description or "").lower())
    # Some settings take a name, an address or a path.
    is_path = Path in types or (SecretStr not in types and typed.startswith(("~", "$", "/", ".", "sqlite:")))
    return expanded_path(typed, variables) if is_path else typed


def _explain(error: ErrorDetails) -> str:
    problem = error["msg"].removeprefix("Value error, ").rstrip(".")
    names = variable_names()
    field = next((name for name, variable in names.items() if error["loc"][:1] in ((name,), (variable,))), None)
    return _not_valid(field, problem[:1].lower() + problem[1:]) if field else f"{problem}."


def _not_valid(field: str, problem: str) -> str:
    return f"{variable_names()[field]} is not valid: {problem}. {Settings.model_fields[field].description}"
