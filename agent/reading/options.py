"""Settings for reading pages."""

from pydantic import BaseModel, Field, SecretStr, field_validator

from agent.options import WordList
from agent.text import is_web_address

MEGABYTE = 1_000_000


class ReadingOptions(BaseModel):
    proxy: SecretStr | None = Field(
        None,
        description="Upstream HTTP proxy for all research traffic, browser included: http://[user:password@]host:port. "
        "Unset, HTTPS_PROXY, HTTP_PROXY, ALL_PROXY and NO_PROXY are obeyed.",
    )
    host_rate: float = Field(2, gt=0, description="Requests a second to one host, after a burst of ten.")
    internal_hosts: WordList = Field(
        [],
        description="Private hosts that may be read all the same: wiki.corp, wiki.corp:8080, *.corp.example, 10.1.2.3.",
    )
    user_agent: str = Field(
        "Footnote/0.1 (research assistant; reads pages that a person asked about)",
        pattern=r"^[!-~][ -~]*$",
        description="How Footnote names itself to sites, in ASCII. Add an e-mail address, which sec.gov requires. "
        "robots.txt goes by its first word.",
    )
    page_timeout: float = Field(60, gt=0, description="Seconds that one download, or one page's parsing, may take.")
    silence_timeout: float = Field(15, gt=0, description="Seconds that a site may stay silent before it is given up.")
    straggler_wait: float = Field(
        3, gt=0, description="Seconds to wait for the last pages of a batch once most of the others are in."
    )
    max_download_mb: float = Field(50, gt=0, description="Largest document, in megabytes after decompression.")
    max_html_mb: float = Field(30, gt=0, description="Largest web page, text, table or feed, in megabytes.")
    max_pdf_pages: int = Field(2000, gt=0, description="Most pages in one PDF.")
    max_redirects: int = Field(10, ge=0, description="Most redirects followed for one address.")
    page_cache_mb: float = Field(200, ge=0, description="Size of the page cache on disk, in megabytes; 0 turns it off.")
    page_cache_minutes: float = Field(
        60, ge=0, description="Minutes for which a cached page is used without asking the site whether it changed."
    )
    browser: bool = Field(True, description="Use Chromium for pages that need JavaScript, and for screenshots.")
    browser_path: str | None = Field(None, description="The Chromium or Chrome program to use; found if not set.")
    browser_sandbox: bool = Field(
        True, description="Chromium's sandbox. Root never has it; turn it off only in a container that cannot offer it."
    )
    browser_pages: int = Field(4, gt=0, description="Most pages open in the browser at once.")
    browser_timeout: float = Field(20, gt=0, description="Seconds that a page may take to show content in the browser.")
    site_rules: str | None = Field(
        None, description="A TOML file of your own site rules, tried before the built-in ones."
    )

    @property
    def gives_email(self) -> bool:
        """Whether the user agent holds an e-mail address."""
        return "@" in self.user_agent

    @field_validator("proxy", mode="before")
    @classmethod
    def _http_proxy(cls, value: str | SecretStr | None) -> str | None:
        address = (value.get_secret_value() if isinstance(value, SecretStr) else value or "").strip()
        if not address:
            return None
        address = address if "://" in address else f"http://{address}"
        if not is_web_address(address) or not address.lower().startswith("http:"):
            raise ValueError("must be an HTTP proxy, such as http://proxy.example:3128")
        return address

    @field_validator("site_rules")
    @classmethod
    def _valid_rules(cls, path: str | None) -> str | None:
        if path:
            from agent.reading.html.rules import SiteRules

            SiteRules.load(path)
        return path or None
