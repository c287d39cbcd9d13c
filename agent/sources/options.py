"""Settings for where research looks."""

from typing import Self

from pydantic import BaseModel, Field, SecretStr, field_validator, model_validator

from agent.llm.options import ModelOptions
from agent.options import WordList
from agent.text import is_web_address, letters_and_digits

PROVIDERS = ("ddgs", "brave", "tavily", "searxng", "claude")
SPELLINGS = {
    "duckduckgo": "ddgs",
    "ddg": "ddgs",
    "searx": "searxng",
    "anthropic": "claude",
    "rss": "feed",
    "hn": "hackernews",
}


def source_name(typed: str) -> str:
    """The name of a provider or source, however it was capitalised or hyphenated."""
    name = letters_and_digits(typed)
    return SPELLINGS.get(name, name)


def _primary_names() -> list[str]:
    from agent.sources.primary import SOURCES  # slow to import, so only for a setting that names a source

    return [source.name for source in SOURCES]


def _known(typed: list[str], known: tuple[str, ...]) -> list[str]:
    for name in typed:
        if source_name(name) not in known:
            raise ValueError(f"{name!r} is unknown; choose from {', '.join(known)}")
    return list(dict.fromkeys(map(source_name, typed)))


def _base_address(typed: str) -> str:
    address = typed.strip().rstrip("/")
    if not is_web_address(address):
        raise ValueError("must be a whole address that starts with http:// or https://")
    return address


class SourceOptions(BaseModel):
    search: WordList = Field(
        [],
        description=f"Search providers in fallback order, from: {', '.join(PROVIDERS)}. "
        "Unset, the ones that you have set up come first, then the keyless ones, then Claude's own.",
    )
    searxng_url: str | None = Field(
        None, description="Address of your SearXNG service, which may be private. Its JSON format must be enabled."
    )
    brave_api_key: SecretStr | None = Field(None, description="Key for the Brave Search API.")
    tavily_api_key: SecretStr | None = Field(
        None, description="Key for Tavily. Without one, Tavily's keyless allowance is used."
    )
    brave_price: float = Field(
        5, ge=0, description="Dollars for a thousand Brave searches, counted in the budgets. 0 for a free plan."
    )
    tavily_price: float = Field(
        8, ge=0, description="Dollars for a thousand Tavily searches with a key, counted likewise. 0 for a free plan."
    )
    search_timeout: float = Field(
        8, gt=0, description="Seconds that one search provider or specialised source may take to reply."
    )
    disabled_sources: WordList = Field(
        [], description="Specialised sources to switch off: all, or their names, such as stocks,mastodon."
    )
    github_token: SecretStr | None = Field(
        None, description="A GitHub token with no scopes. It raises GitHub's limit from 60 to 5,000 requests an hour."
    )
    mastodon_server: str = Field("mastodon.social", description="The Mastodon server whose public posts are read.")
    discourse_forums: WordList = Field(
        [], description="Discourse forums to search when a query names none, such as discuss.python.org."
    )
    source_urls: WordList = Field(
        [],
        description="Your own mirror of an API, which may be private, as NAME=ADDRESS: "
        "github=https://git.example.com/api/v3.",
    )

    @field_validator("search")
    @classmethod
    def _check_providers(cls, names: list[str]) -> list[str]:
        return _known(names, PROVIDERS)

    @field_validator("disabled_sources")
    @classmethod
    def _check_sources(cls, names: list[str]) -> list[str]:
        known = _known(names, ("all", *_primary_names())) if names else []
        return _primary_names() if "all" in known else known

    @field_validator("searxng_url")
    @classmethod
    def _check_searxng(cls, address: str | None) -> str | None:
        return _base_address(address).removesuffix("/search") if address and address.strip() else None

    @field_validator("source_urls")
    @classmethod
    def _check_mirrors(cls, pairs: list[str]) -> list[str]:
        checked = []
        for name, equals, address in (pair.partition("=") for pair in pairs):
            if not equals:
                raise ValueError("each entry must be NAME=ADDRESS, with no spaces around the =")
            mirrored = ("brave", "tavily", *(each for each in _primary_names() if each not in ("feed", "discourse")))
            checked.append(f"{_known([name], mirrored)[0]}={_base_address(address)}")
        return checked

    @model_validator(mode="after")
    def _check_providers_are_set_up(self) -> Self:
        if "searxng" in self.search and not self.searxng_url:
            raise ValueError("FOOTNOTE_SEARCH names searxng, so set FOOTNOTE_SEARXNG_URL to your SearXNG's address")
        if "brave" in self.search and not self.brave_api_key:
            raise ValueError("FOOTNOTE_SEARCH names brave, so set FOOTNOTE_BRAVE_API_KEY to your Brave Search key")
        if "claude" in self.search and not self.claude_options:
            raise ValueError(
                "FOOTNOTE_SEARCH names claude, so set ANTHROPIC_API_KEY, with no ANTHROPIC_BASE_URL of another model"
            )
        return self

    @property
    def claude_options(self) -> ModelOptions | None:
        """The model's settings, where they are joined with these and reach Claude."""
        return self if isinstance(self, ModelOptions) and self.search_model else None

    @property
    def search_providers(self) -> list[str]:
        """The providers in force, in fallback order: FOOTNOTE_SEARCH exactly, or else the best that is set up."""
        if self.search:
            return self.search
        set_up = {"brave": self.brave_api_key, "tavily": self.tavily_api_key, "searxng": self.searxng_url}
        own = [name for name, setting in set_up.items() if setting]
        if self.searxng_url:
            return own  # people run SearXNG to keep their queries from third parties
        return list(dict.fromkeys([*own, "ddgs", "tavily", *["claude"] * bool(self.claude_options)]))

    @property
    def has_paid_search(self) -> bool:
        """Apart from Claude's, which comes with a paid model."""
        billed = {"brave": self.brave_api_key and self.brave_price, "tavily": self.tavily_api_key and self.tavily_price}
        return any(map(billed.get, self.search_providers))

    def configured_address(self, name: str) -> str | None:
        """Where the operator runs this service, if they do."""
        if name == "searxng":
            return self.searxng_url
        return dict(pair.split("=", 1) for pair in self.source_urls).get(name)
