"""The specialised APIs and the paid search providers, on the stand-in web's port.

Each refuses what its real service refuses, and also any parameter that it does not know.
"""

import json
import re
from collections import defaultdict
from datetime import UTC, date, datetime
from html import escape
from urllib.parse import parse_qsl, unquote, urlsplit

from standins.web import Reply, Seen, StandinWeb, words

BRAVE_KEY, TAVILY_KEY, GITHUB_TOKEN = "brave-standin-key", "tvly-standin-key", "ghp_standintoken"
FORUM = "http://discuss.forum.example"
PARAMETERS = {
    "brave": "q count freshness",
    "tavily": "",
    "github": "q per_page page",
    "huggingface": "search author sort limit",
    "arxiv": "search_query id_list max_results sortBy",
    "pubmed": "db tool term retmax sort datetype mindate maxdate retmode id",
    "openfda": "search sort limit count",
    "wikipedia": "action format formatversion list srsearch srlimit prop page redirects disableeditsection",
    "hackernews": "query tags numericFilters hitsPerPage",
    "mastodon": "limit",
    "stocks": "q quotesCount newsCount interval range period1 period2",
    "currency": "base quotes date",
    "discourse": "q",
}


def data(value, status=200):
    return Reply(json.dumps(value), "application/json", status)


def holds(text, sought):
    return words(sought) <= words(text)


def epoch(day):
    return int(datetime.fromisoformat(day).replace(tzinfo=UTC).timestamp())


class StandinApis(StandinWeb):
    """Days are ISO strings. `faults[name] = Reply(...)` makes one service answer that way."""

    def __init__(self, latency=0.0):
        super().__init__(latency)
        self.faults: dict[str, Reply] = {}
        self.calls: list[tuple[str, str, dict]] = []
        """Service, path and parameters of each request."""
        self.rows: defaultdict[str, list] = defaultdict(list)
        self.yahoo_wants_chrome = False
        """The real one often does, but not from every address."""

    def env(self):
        mirrors = " ".join(f"{name}={self.url}/_{name}" for name in PARAMETERS if name != "discourse")
        return {**super().env(), "FOOTNOTE_SOURCE_URLS": mirrors}

    def clear(self):
        super().clear()
        self.yahoo_wants_chrome = False
        for collection in (self.faults, self.calls, self.rows):
            collection.clear()

    def add_repository(self, name, stars, description=None, private=False, created="2020-01-01"):
        owner, short = name.split("/")
        row = {"full_name": name, "name": short, "owner": {"login": owner}, "html_url": f"https://github.com/{name}"}
        row |= {"stargazers_count": stars, "forks_count": stars // 10, "description": description, "private": private}
        row |= {"license": {"spdx_id": "Apache-2.0"}, "language": "Python", "created_at": f"{created}T00:00:00Z"}
        self.rows["repositories"].append(row)

    def add_release(self, name, tag, day, notes="", prerelease=False, latest=True):
        """As on GitHub, a published release becomes the latest unless its maker says otherwise."""
        row = {"tag_name": tag, "name": tag, "prerelease": prerelease, "published_at": day and f"{day}T12:00:00Z"}
        row |= {"html_url": f"https://github.com/{name}/releases/tag/{tag}", "body": f"- **{notes}**"}
        row["body_html"] = "<ul>" + "".join(f"<li><b>{escape(line)}</b></li>" for line in notes.splitlines()) + "</ul>"
        self.rows[f"releases {name}"].insert(0, row)
        if latest and day and not prerelease:
            self.rows[f"latest {name}"] = [row]

    def add_issue(self, name, title, body, author, day, state="open"):
        number = len(self.rows["issues"]) + 1
        row = {"number": number, "html_url": f"https://github.com/{name}/issues/{number}", "title": title, "body": body}
        self.rows["issues"].append(row | {"user": {"login": author}, "created_at": f"{day}T12:00:00Z", "state": state})

    def add_model(self, name, downloads, likes=0, created="2024-01-01"):
        row = {"id": name, "downloads": downloads, "likes": likes, "createdAt": f"{created}T08:00:00.000Z"}
        self.rows["models"].append(row | {"pipeline_tag": "text-generation", "tags": ["en", "license:apache-2.0"]})

    def add_paper(self, identifier, title, abstract, day, author):
        """To arXiv if the identifier has a dot, else to PubMed."""
        self.rows["arxiv" if "." in identifier else "pubmed"].append((identifier, title, abstract, day, author))

    def add_book_chapter(self, identifier, book, title, abstract, revised, author):
        """To PubMed. With no title, the record is the whole book."""
        self.rows["books"].append((identifier, title, abstract, revised, author, book))

    def add_fda(self, path, product, record):
        self.rows[path].append((product, record))

    def add_wikipedia(self, title, text, tables=""):
        """A paragraph for each line of `text`, after the HTML of any infobox and tables."""
        paragraphs = "".join(f"<p>{escape(line)}</p>" for line in text.splitlines() if line)
        self.rows["wikipedia"].append((title, text, f'<div class="mw-parser-output">{tables}{paragraphs}</div>'))

    def add_comment(self, html, author, day, story="A story"):
        row = {"objectID": str(100 + len(self.rows["hackernews"])), "_tags": ["comment"], "author": author}
        row |= {"comment_text": html, "story_title": story, "created_at": f"{day}T00:00:00Z"}
        self.rows["hackernews"].append(row)

    def add_story(self, title, points, day):
        row = {"objectID": str(100 + len(self.rows["hackernews"])), "_tags": ["story"], "author": "submitter"}
        self.rows["hackernews"].append(row | {"title": title, "points": points, "created_at": f"{day}T00:00:00Z"})

    def add_toot(self, tag, text, author, day, **account):
        url = f"https://social.example/@{author}/{len(self.rows[f'#{tag}'])}"
        content = f'<p>{escape(text)} <a href="/tags/{tag}">#<span>{tag}</span></a></p>'
        row = {"url": url, "content": content, "created_at": f"{day}T10:00:00.000Z"}
        self.rows[f"#{tag}"].append(row | {"account": {"acct": author, **account}})

    def add_forum_post(self, title, html, author, day):
        """To the Discourse forum at FORUM."""
        number = len(self.rows["posts"])
        row = {"id": number, "topic_id": 50 + number, "post_number": 2, "username": author, "title": title}
        self.rows["posts"].append(row | {"cooked": html, "created_at": f"{day}T10:00:00.000Z"})

    def add_stock(self, symbol, name, closes: dict[str, float], currency="USD"):
        self.rows["stocks"].append((symbol, name, closes, currency))

    def add_rate(self, base, quote, rate, day):
        self.rows["rates"].append({"date": day, "base": base, "quote": quote, "rate": rate})

    def answer(self, request: Seen) -> Reply:
        parts = urlsplit(request.url)
        name, _, path = parts.path.removeprefix("/_").partition("/")
        if request.url.startswith(f"{FORUM}/"):
            name, path = "discourse", parts.path[1:]
        elif parts.netloc != self.host or name not in PARAMETERS:
            return super().answer(request)
        params = dict(parse_qsl(parts.query))
        self.calls.append((name, path, params or json.loads(request.body or "{}")))
        if fault := self.faults.get(name):
            self._closing.wait(fault.delay)
            return fault
        if not request.headers.get("User-Agent"):
            return data({"message": "a User-Agent is required"}, 403)
        if request.method != ("POST" if name == "tavily" else "GET") or set(params) - set(PARAMETERS[name].split()):
            return data({"message": "unknown method or parameter"}, 400)
        return getattr(self, f"_{name}")(unquote(path), params, request) or data({"message": "Not Found"}, 404)

    def _brave(self, path, params, request):
        if request.headers.get("X-Subscription-Token") != BRAVE_KEY:
            return data({"type": "ErrorResponse", "error": {"code": "SUBSCRIPTION_TOKEN_INVALID"}}, 422)
        fresh = re.fullmatch(r"p[dwmy]|[\d-]{10}to[\d-]{10}", params.get("freshness", "pd"))
        if len(params["q"]) > 400 or len(params["q"].split()) > 50 or int(params["count"]) > 20 or not fresh:
            return data({"type": "ErrorResponse", "error": {"code": "VALIDATION"}}, 422)
        results = [
            {"url": x.url, "title": escape(x.title), "description": f"<strong>{escape(x.text)}</strong>"}
            | ({"page_age": f"{x.published}T09:00:00"} if x.published else {})
            for x in self._matches(params["q"])
        ]
        reply = {"type": "search", **({"web": {"results": results}} if results else {})}
        return path == "res/v1/web/search" and data(reply)

    def _tavily(self, path, params, request):
        keyless = request.headers.get("X-Tavily-Access-Mode") == "keyless"
        if request.headers.get("Authorization") != (None if keyless else f"Bearer {TAVILY_KEY}"):
            return data({"detail": {"error": "Unauthorized"}}, 401)
        asked = json.loads(request.body)
        known = set(asked) <= {"query", "max_results", "time_range", "include_domains", "exclude_domains"}
        if not known or len(asked["query"]) > 400 or asked.get("time_range", "day") not in "day week month year":
            return data({"detail": {"error": "Invalid request"}}, 400)
        found = self._matches(" ".join([asked["query"], *(f"site:{s}" for s in asked.get("include_domains", []))]))
        return path == "search" and data(
            {"results": [{"url": x.url, "title": x.title, "content": x.text} for x in found]}
        )

    def _github(self, path, params, request):
        if request.headers.get("Authorization") not in (None, f"Bearer {GITHUB_TOKEN}"):
            return data({"message": "Bad credentials"}, 401)
        visible = [r for r in self.rows["repositories"] if not r["private"] or "Authorization" in request.headers]
        asked = params.get("q", "")
        sought = re.sub(r"\S+:\S+", "", asked)
        if len(sought) > 256 or (path == "search/issues" and "is:issue" not in asked):
            return data({"message": "Validation Failed"}, 422)
        if path == "search/repositories":
            items = [r for r in visible if sought.strip().lower() in f"{r['full_name']} {r['description']}".lower()]
            items.sort(key=lambda repository: -repository["stargazers_count"])
        elif path == "search/issues":
            scope = "".join(re.findall(r"repo:(\S+)", asked))
            items = [
                i for i in self.rows["issues"] if scope in i["html_url"] and holds(i["title"] + " " + i["body"], sought)
            ]
            items = [issue for issue in items if "is:open" not in asked or issue["state"] == "open"]
        else:
            replies = {f"repos/{r['full_name']}": r for r in visible}
            size, page = min(100, int(params.get("per_page", 30))), int(params.get("page", 1))
            for name in (repository["full_name"] for repository in visible):
                replies[f"repos/{name}/releases"] = self.rows[f"releases {name}"][(page - 1) * size : page * size]
                replies |= {f"repos/{name}/releases/latest": row for row in self.rows[f"latest {name}"]}
            return path in replies and data(replies[path])
        return data({"total_count": len(items), "incomplete_results": False, "items": items[: int(params["per_page"])]})

    def _huggingface(self, path, params, request):
        if path != "api/models":
            return data({"error": "Invalid username or password."}, 401)
        models = [model for model in self.rows["models"] if params.get("search", "").lower() in model["id"].lower()]
        models = [model for model in models if params.get("author") in (None, model["id"].split("/")[0])]
        return data(sorted(models, key=lambda model: model[params["sort"]], reverse=True)[: int(params["limit"])])

    def _arxiv(self, path, params, request):
        clauses = params.get("search_query", 'all:"-"').split(" AND ")
        if not all(re.fullmatch(r'all:"[^"]+"|submittedDate:\[\d{12} TO \d{12}\]', clause) for clause in clauses):
            return Reply(status=400)
        sought = " ".join(clause[4:] for clause in clauses if clause.startswith("all:"))
        entries = [
            f"<entry><id>http://arxiv.org/abs/{number}v1</id><title>{escape(title)}</title>"
            f"<summary>{escape(abstract)}</summary><published>{day}T17:00:00Z</published>"
            f"<author><name>{author}</name></author></entry>"
            for number, title, abstract, day, author in self.rows["arxiv"]
            if number in params.get("id_list", number) and holds(f"{title} {abstract}", sought)
        ]
        return path == "api/query" and arxiv_feed(len(entries), "".join(entries))

    def _pubmed(self, path, params, request):
        if path == "entrez/eutils/esearch.fcgi" and ("mindate" in params) == ("maxdate" in params):
            records = self.rows["pubmed"] + self.rows["books"]
            ids = [f"<Id>{row[0]}</Id>" for row in records if holds(f"{row[1]} {row[2]}", params["term"])]
            return Reply(f"<eSearchResult><IdList>{''.join(ids)}</IdList></eSearchResult>", "text/xml")
        articles = [
            f"<PubmedArticle><MedlineCitation><PMID>{number}</PMID><Article><Journal><JournalIssue><PubDate>"
            f"{date.fromisoformat(day):<Year>%Y</Year><Month>%b</Month><Day>%d</Day>}</PubDate></JournalIssue>"
            f"</Journal><ArticleTitle>{title}</ArticleTitle><Abstract><AbstractText>{abstract}</AbstractText>"
            f"</Abstract><AuthorList><Author><LastName>{author}</LastName></Author></AuthorList></Article>"
            "</MedlineCitation></PubmedArticle>"
            for number, title, abstract, day, author in self.rows["pubmed"]
            if number in params["id"].split(",")
        ]
        articles += [
            f"<PubmedBookArticle><BookDocument><PMID>{number}</PMID><Book><BookTitle>{book}</BookTitle>"
            '<PubDate><Year>1993</Year></PubDate><AuthorList Type="editors"><Author><LastName>Editor</LastName>'
            f"</Author></AuthorList></Book>{f'<ArticleTitle>{title}</ArticleTitle>' if title else ''}"
            f'<AuthorList Type="authors"><Author><LastName>{author}</LastName></Author></AuthorList>'
            f"<Abstract><AbstractText>{abstract}</AbstractText></Abstract>"
            "<ContributionDate><Year>1998</Year><Month>9</Month><Day>4</Day></ContributionDate><DateRevised>"
            f"{date.fromisoformat(day):<Year>%Y</Year><Month>%m</Month><Day>%d</Day>}</DateRevised>"
            "</BookDocument></PubmedBookArticle>"
            for number, title, abstract, day, author, book in self.rows["books"]
            if number in params["id"].split(",")
        ]
        body = f"<PubmedArticleSet>{''.join(articles)}</PubmedArticleSet>"
        return path == "entrez/eutils/efetch.fcgi" and Reply(body, "text/xml")

    def _openfda(self, path, params, request):
        phrases = re.findall(r'[\w.]+:"([^"]+)"', params["search"].lower())
        results = [record for product, record in self.rows[path] if product.lower() in phrases]
        return data({"results": results}) if results else data({"error": {"code": "NOT_FOUND"}}, 404)

    def _wikipedia(self, path, params, request):
        if (path, params["format"], params["formatversion"]) != ("w/api.php", "json", "2"):
            return Reply("<h1>MediaWiki API help</h1>")
        if (params["action"], params.get("list")) == ("query", "search"):
            if len(params["srsearch"]) > 300:
                return data({"error": {"code": "cirrussearch-query-too-long"}})
            found = [{"title": t, "snippet": x} for t, x, _ in self.rows["wikipedia"] if holds(x, params["srsearch"])]
            return data({"query": {"search": found}})
        for title, _, html in self.rows["wikipedia"]:
            if (params["action"], params.get("prop"), params.get("page")) == ("parse", "text", title):
                return data({"parse": {"title": title, "text": html}})
        return data({"error": {"code": "missingtitle"}})

    def _hackernews(self, path, params, request):
        items = [item for item in self.rows["hackernews"] if params["tags"] in item["_tags"]]
        for bound in params["numericFilters"].split(","):
            sign, moment = re.fullmatch(r"created_at_i(<|>=)(\d+)", bound).groups()
            items = [item for item in items if (epoch(item["created_at"]) < int(moment)) == (sign == "<")]
        found = [item for item in items if holds(item.get("title") or item["comment_text"], params["query"])]
        return path == "api/v1/search" and data({"hits": found[: int(params["hitsPerPage"])]})

    def _mastodon(self, path, params, request):
        tag = re.fullmatch(r"api/v1/timelines/tag/(\w+)", path)
        return tag and data(self.rows[f"#{tag[1]}"][::-1][: min(40, int(params["limit"]))])

    def _discourse(self, path, params, request):
        if path != "search.json":
            return next((data(post) for post in self.rows["posts"] if path == f"posts/{post['id']}.json"), None)
        sought = re.sub(r"after:[\d-]{10}", "", params["q"])
        found = [post for post in self.rows["posts"] if holds(f"{post['title']} {post['cooked']}", sought)]
        posts = [{key: post[key] for key in post if key not in ("cooked", "title")} for post in found]
        topics = [{"id": post["topic_id"], "title": post["title"], "slug": "topic"} for post in found]
        return data({"posts": posts, "topics": topics} if found else {"grouped_search_result": {}})

    def _stocks(self, path, params, request):
        if self.yahoo_wants_chrome and "Chrome/" not in request.headers["User-Agent"]:
            return Reply("Too Many Requests\r\n", "text/html", 429)
        if path == "v1/finance/search":
            found = [row for row in self.rows["stocks"] if holds(f"{row[0]} {row[1]}", params["q"])]
            return data({"quotes": [{"symbol": row[0], "quoteType": "EQUITY"} for row in found]})
        for symbol, name, closes, currency in self.rows["stocks"]:
            if path == f"v8/finance/chart/{symbol}":
                prices = {epoch(day) + 20 * 3600: price for day, price in sorted(closes.items())}
                meta = {"symbol": symbol, "longName": name, "currency": currency, "regularMarketTime": max(prices)}
                meta["regularMarketPrice"] = prices[max(prices)]
                shown = {at: price for at, price in prices.items() if at < int(params.get("period2", 2**40))}
                series = {"timestamp": list(shown), "indicators": {"quote": [{"close": list(shown.values())}]}}
                return data({"chart": {"result": [{"meta": meta, **series}], "error": None}})
        return None

    def _currency(self, path, params, request):
        pairs = [r for r in self.rows["rates"] if r["base"] == params["base"] and r["quote"] in params["quotes"]]
        if not pairs:
            return data({"message": "invalid currency"}, 422)
        rows = sorted((row for row in pairs if row["date"] <= params.get("date", "9")), key=lambda row: row["date"])
        return path == "v2/rates" and data(list({row["quote"]: row for row in rows}.values()))


def arxiv_feed(total, entries=""):
    count = f'<totalResults xmlns="http://a9.com/-/spec/opensearch/1.1/">{total}</totalResults>'
    return Reply(f'<feed xmlns="http://www.w3.org/2005/Atom">{count}{entries}</feed>', "application/atom+xml")
