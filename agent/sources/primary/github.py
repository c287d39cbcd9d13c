"""GitHub: repositories, releases and issues."""

import asyncio
import re
from datetime import date
from functools import partial
from typing import Any

from agent.reading.builder import PageBuilder
from agent.reading.formats.markdown import add_markdown
from agent.reading.html.compose import add_markup
from agent.sources.primary.base import PrimarySource, counted, cue, subjects
from agent.sources.primary.github_releases import RECENT, latest_release, package_of, published
from agent.sources.query import Hit, Query, with_note
from agent.sources.rate_limits import Rate, RateLimit
from agent.sources.source import SourceContext, SourceError
from agent.text import format_date, letters_and_digits, parse_date

_OWNER_AND_NAME = r"[\w-]+/[\w.-]*\w"
LINK = re.compile(rf"(?:https?://)?(?:www\.)?github\.com/({_OWNER_AND_NAME})\S*", re.IGNORECASE | re.ASCII)
SLUG = re.compile(r"(?<![\w/.:-])(?!and/or\b)[a-z][\w-]+/[\w.-]+\w(?![\w/])", re.IGNORECASE | re.ASCII)
ASPECT = re.compile(r"(?<!\S)(star|release|issue)s?(?!\S)", re.IGNORECASE)
NAMED = cue(r"github(?! (?:copilot|actions|enterprise|pages|codespaces))|git repo(?:sitory)?")
REPOSITORY = cue(r"repos?|repository|repositories")
COUNTS = cue(r"stars|forks|releases|(?:latest|last|newest) (?:release|version)|open issues")
FACTS = cue(r"stars?|starred|forks?|licen[sc]e|popular|maintained|code|repo|repository|星标?")
RELEASES = cue(r"releases?|released|versions?|changelog|what(?:['’]s| is) new|版本")
ISSUES = cue(r"issues|bugs|bug reports")
CODE = cue(r"where(?:['’]s| is| can i find) (?:the|its|their) (?:source )?code|source code (?:of|for)|代码在哪里?")
CUES = cue(
    "|".join(c.pattern for c in (CODE, NAMED, REPOSITORY, FACTS, RELEASES, ISSUES))
    + "|models?|open|project|library|[在上有个]"
)

LONGEST_SEARCH = 256
RELEASES_PER_PAGE, MAX_PAGES, MAX_RELEASES = 100, 3, 10


class GitHub(PrimarySource):
    name, title = "github", "GitHub"
    address = "https://api.github.com"
    largest_reply = 40_000_000  # A page of releases lists every file of each.
    usage = 'a project name or owner/repo, for stars and licence; add "releases", or "issues" and then words to find'

    def __init__(self, context: SourceContext) -> None:
        super().__init__(context)
        signed_in = self.options.github_token is not None
        self.limit = RateLimit((Rate(5000 if signed_in else 60, 3600),))
        self._search_limit = RateLimit((Rate(30 if signed_in else 10, 60),))

    def headers(self) -> dict[str, str]:
        # The "full" type adds each body as rendered, which is what a reader of the linked page sees.
        headers = {"Accept": "application/vnd.github.full+json"}
        if token := self.options.github_token:
            headers["Authorization"] = f"Bearer {token.get_secret_value()}"
        return headers

    def explain(self, status: int, body: bytes) -> str | None:
        if status in (403, 429):
            return "its rate limit is reached" + ("" if self.options.github_token else "; set FOOTNOTE_GITHUB_TOKEN")
        return {401: "check FOOTNOTE_GITHUB_TOKEN", 404: "there is no such public repository"}.get(status)

    def route(self, question: str) -> list[str]:
        linked, question = LINK.findall(question), LINK.sub(r"\1", question)
        words = SLUG.sub(" ", question)
        cues = {"stars": FACTS, "releases": RELEASES, "issues": ISSUES}
        aspects = [aspect for aspect, pattern in cues.items() if pattern.search(words)]
        slugs = [slug for slug in SLUG.findall(question) if not slug.isupper()]  # TCP/IP is no repository.
        implied = (slugs or REPOSITORY.search(words)) and COUNTS.search(words)
        if not (linked or implied or CODE.search(words) or (NAMED.search(words) and aspects)):
            return []
        return [" ".join([project, *aspects]) for project in dict.fromkeys(linked + slugs) or subjects(question, CUES)]

    async def find(self, query: Query) -> list[Hit]:
        text = LINK.sub(r"\1", query.text)
        aspects = {aspect.lower() for aspect in ASPECT.findall(text)} or {"star"}
        project, *_, sought = [part.strip() for part in ASPECT.split(text)] if ASPECT.search(text) else (text, "")
        if slug := SLUG.search(text):
            project, sought = slug[0], sought.replace(slug[0], "").strip()
        if not project and aspects == {"issue"}:
            return await self._issues(None, sought, query)
        repositories = await self._repositories(project or sought, query)
        hits = [self.repository_hit(found) for found in repositories] if "star" in aspects else []
        hits = self.with_current_figures_note(hits, query)
        for name in (found["full_name"] for found in repositories[:1]):
            if "release" in aspects:
                hits += await self._releases(name, query)
            if "issue" in aspects:
                hits += await self._issues(name, sought, query)
        return hits

    async def _repositories(self, project: str, query: Query) -> list[Any]:
        if re.fullmatch(_OWNER_AND_NAME, project, re.ASCII):
            found = [await self.get_json(f"/repos/{project}")]
        else:
            self.check_length(project, LONGEST_SEARCH)
            params = {"q": f"{project} is:public", "per_page": "5"}
            found = (await self.get_json("/search/repositories", params, limit=self._search_limit))["items"]
            # Prefer the repository with exactly this name: the figures of similar names would mislead.
            same = [each for each in found if letters_and_digits(each["name"]) == letters_and_digits(project)]
            best = max(same, key=lambda each: each["stargazers_count"], default=None)
            if best and 10 * best["stargazers_count"] >= found[0]["stargazers_count"]:
                found = [best, *(each for each in found if each is not best and each["owner"] == best["owner"])]
        # A token may see private repositories, which the people asking may not.
        return [each for each in found if not each["private"] and each["created_at"][:10] <= str(query.today)][:3]

    async def _releases(self, name: str, query: Query) -> list[Hit]:
        try:
            marked = await self.get_json(f"/repos/{name}/releases/latest")
        except SourceError as error:
            if error.failure.kind != "not_found":  # Its way of saying that there is no full release.
                raise
            marked = None
        # For a day before the marked release, the latest must be found among those of the year before that day.
        is_past = marked is not None and published(marked) > query.today
        back_to = min(query.since or date.max, query.today - RECENT if is_past else date.max)
        size = RELEASES_PER_PAGE if back_to < date.max else RELEASES_PER_PAGE // 4
        releases: list[Any] = []
        for page in range(1, MAX_PAGES + 1):
            listed = await self.get_json(f"/repos/{name}/releases", {"per_page": size, "page": page})
            releases += listed
            if len(listed) < size or back_to == date.max or published(listed[-1]) < back_to:
                latest = latest_release(name, releases, marked, query.today)
                return await asyncio.to_thread(self.release_hits, name, releases, query, latest)
        latest = None if is_past else latest_release(name, releases, marked, query.today)
        if not (hits := await asyncio.to_thread(self.release_hits, name, releases, query, latest)):
            raise SourceError("too_large", f"{name} has over {len(releases)} later releases, and no more are listed")
        return with_note(hits, f"Only the newest {len(releases)} releases of {name} were listed.")

    async def _issues(self, name: str | None, sought: str, query: Query) -> list[Hit]:
        self.check_length(sought, LONGEST_SEARCH)
        scope = f"repo:{name}" if name else "is:public"
        narrowing = f"created:>={query.since}" if query.since else "" if sought else "is:open"
        params = {"q": f"{sought} {scope} is:issue {narrowing}".strip(), "per_page": "5"}
        reply = await self.get_json("/search/issues", params, limit=self._search_limit)
        hits = [await asyncio.to_thread(self.issue_hit, issue) for issue in reply["items"]]
        if name and narrowing == "is:open" and not reply["incomplete_results"]:
            site = hits[0].url.split(f"/{name}/")[0] if hits else "https://github.com"
            fact = f"{name} has {counted(reply['total_count'], 'open issue')} on GitHub."
            hits = (
                self.with_current_figures_note([self.hit(f"{site}/{name}/issues", f"Issues of {name}", [fact])], query)
                + hits
            )
        return hits

    def repository_hit(self, repository: Any) -> Hit:
        name, url = repository["full_name"], repository["html_url"]
        licence = (repository.get("license") or {}).get("spdx_id")
        pushed = parse_date(repository.get("pushed_at"))
        lines = [
            f"{name} has {counted(repository['stargazers_count'], 'star')} on GitHub.",
            f"The code of {name} is on GitHub at {url}.",
            repository.get("description") and f"{name} describes itself as: {repository['description']}",
            f"{name} has {counted(repository['forks_count'], 'fork')} on GitHub.",
            licence not in (None, "NOASSERTION") and f"The license of {name} is {licence}.",
            repository.get("language") and f"{name} is written mainly in {repository['language']}.",
            pushed and f"Code was last pushed to {name} on {format_date(pushed)}.",
            repository.get("archived") and f"{name} is archived and no longer maintained.",
        ]
        return self.hit(url, f"{name} on GitHub", lines)

    def release_hits(self, name: str, releases: list[Any], query: Query, latest: Any = None) -> list[Hit]:
        others = [each for each in releases if not latest or each["tag_name"] != latest["tag_name"]]
        others.sort(key=lambda each: each.get("published_at") or "", reverse=True)
        wanted = [
            each
            for each in filter(None, [latest, *others])
            if (query.since or date.min) <= published(each) <= query.today
        ]
        packages = {package_of(each["tag_name"], name) for each in releases}
        hits = []
        for release in wanted[: MAX_RELEASES if query.since else 3]:
            tag, day = release["tag_name"], published(release)
            kind = "pre-release" if release["prerelease"] else "release"
            fact = f"{name} published the {kind} {tag} on {format_date(day)}."
            if release is latest:
                package = package_of(tag, name) if len(packages) > 1 else ""
                subject = f"the package {package} in {name}" if package else name
                fact = f"The latest release of {subject} is {tag}, published on {format_date(day)}."
            title = f"{name} {release.get('name') or tag}"
            hits.append(self.hit(release["html_url"], title, [fact], body=partial(_add_body, release), published=day))
        if query.since and len(wanted) > len(hits):
            count = f"{name} has {len(wanted)} releases since {query.since}"
            return with_note(hits, f"{count}; only the newest {len(hits)} were looked at.")
        return hits

    def issue_hit(self, issue: Any) -> Hit:
        title = f"{issue['title']} ({issue['state']} issue #{issue['number']})"
        author = (issue.get("user") or {}).get("login", "ghost")
        day = parse_date(issue["created_at"])
        return self.post(issue["html_url"], title, [issue["title"]], author, day, partial(_add_body, issue))


def _add_body(item: Any, builder: PageBuilder) -> None:
    if item.get("body_html"):
        add_markup(builder, item["body_html"])
    else:
        add_markdown(builder, item.get("body") or "")
