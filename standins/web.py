"""A small web on loopback: a forward proxy for made-up hosts, a SearXNG that searches them, and a site of its own."""

import json
import re
import sys
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date
from email.message import Message
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, unquote, urlsplit

HTML = "text/html; charset=utf-8"
COMMON_WORDS = frozenset(
    [
        "a",
        "an",
        "and",
        "are",
        "did",
        "do",
        "does",
        "for",
        "how",
        "in",
        "is",
        "it",
        "of",
        "on",
        "or",
        "the",
        "to",
        "was",
        "what",
        "when",
        "which",
        "who",
    ]
)


SEC_REFUSAL = (
    "<html><head><title>SEC.gov | Your Request Originates from an Undeclared Automated Tool</title></head>"
    "<body><p>Please declare your traffic by updating your user agent.</p></body></html>"
)


@dataclass
class Reply:
    body: bytes | str = b""
    content_type: str | None = HTML
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)
    delay: float = 0.0


@dataclass
class Seen:
    method: str
    url: str
    headers: Message
    body: bytes


@dataclass
class Listing:
    url: str
    title: str
    text: str
    published: str | None


def article_html(title, text, published=None, author=None, shell=False):
    """An article with the usual trimmings. As a shell, it is empty until its script has run."""
    meta = f'<meta property="article:published_time" content="{published}">' if published else ""
    meta += f'<meta name="author" content="{escape(author)}">' if author else ""
    paragraphs = "".join(f"<p>{escape(line)}</p>" for line in text.splitlines() if line.strip())
    body = (
        '<nav><a href="/">Front page</a> <a href="/about">About us</a></nav>'
        f"<article><h1>{escape(title)}</h1>{paragraphs}</article><footer>All rights reserved.</footer>"
    )
    if shell:
        literal = json.dumps(body).replace("<", "\\u003c")
        body = f'<div id="root"></div><script>document.getElementById("root").innerHTML = {literal}</script>'
    head = f'<meta charset="utf-8"><title>{escape(title)}</title>{meta}'
    return f"<!doctype html><html><head>{head}</head><body>{body}</body></html>"


def words(text):
    latin = {
        word.removesuffix("s") for word in re.findall(r"[^\W\u3400-\u9fff]+", text.lower()) if word not in COMMON_WORDS
    }
    return latin | set(re.findall(r"(?=([\u3400-\u9fff]{2}))", text))


class StandinWeb:
    """Pages are `http://any.example/...` when it is used as the proxy, or `/path` on its own `url`."""

    def __init__(self, latency=0.0, tls=None):
        self.latency = latency
        self.search_reply: Reply | None = None
        """Set it to make every search answer this way: `Reply(status=503)`."""
        self.seen: list[Seen] = []
        """Every request but searches, with its headers."""
        self.queries: list[str] = []
        self._pages: dict[str, Callable[[Seen], Reply]] = {}
        self._listings: dict[str, Listing] = {}
        self._closing = threading.Event()
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.web = self
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True, do_handshake_on_connect=False)
        self.host = f"127.0.0.1:{self._server.server_port}"
        self.url = f"{'https' if tls else 'http'}://{self.host}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._closing.set()
        self._server.shutdown()
        self._server.server_close()

    def env(self):
        return {
            "FOOTNOTE_SEARCH": "searxng",
            "FOOTNOTE_SEARXNG_URL": self.url,
            "FOOTNOTE_PROXY": self.url,
            "FOOTNOTE_HOST_RATE": "100",
        }

    @property
    def requests(self):
        """The addresses asked for, in order, less searches and robots.txt."""
        return [seen.url for seen in self.seen if not seen.url.endswith("/robots.txt")]

    def add(self, url, body=b"", content_type=HTML, status=200, headers=None, delay=0.0):
        """Serves a body that search does not list. Returns the full address."""
        reply = Reply(body, content_type, status, headers or {}, delay)
        return self.add_handler(url, lambda _: reply)

    def add_handler(self, url, handler: Callable[[Seen], Reply]):
        url = self.url + url if url.startswith("/") else url
        self._pages[_key(url)] = handler
        return url

    def add_article(self, url, title, text, published: date | str | None = None, author=None, shell=False, delay=0.0):
        """Serves an article, a paragraph for each line of `text`, and lists it in search."""
        url = self.add(url, article_html(title, text, published, author, shell), delay=delay)
        self.list_in_search(url, title, text, published)
        return url

    def list_in_search(self, url, title, text, published=None):
        self._listings[url] = Listing(url, title, text, published and str(published))

    def remove(self, url):
        self._pages.pop(_key(url), None)
        self._listings.pop(url, None)

    def clear(self):
        self.search_reply = None
        for collection in (self._pages, self._listings, self.seen, self.queries):
            collection.clear()

    def answer(self, request: Seen) -> Reply:
        parts = urlsplit(request.url)
        if parts.netloc == self.host and parts.path == "/search":
            reply = self._search(parse_qs(f"{parts.query}&{request.body.decode()}"))
        else:
            self.seen.append(request)
            handler = self._pages.get(_key(request.url))
            reply = _house_rule(request) or (handler(request) if handler else Reply("<h1>Not found</h1>", status=404))
        self._closing.wait(self.latency + reply.delay)
        return reply

    def _search(self, form):
        query = form.get("q", [""])[0]
        self.queries.append(query)
        if self.search_reply:
            return self.search_reply
        if form.get("format") != ["json"]:
            return Reply("<h1>Results</h1>")
        results = [
            {
                "url": listing.url,
                "title": listing.title,
                "content": listing.text[:160],
                "engine": "standin",
                "publishedDate": listing.published and f"{listing.published[:10]}T00:00:00",
            }
            for listing in (self._matches(query) if form.get("pageno", ["1"]) == ["1"] else [])
        ]
        return Reply(json.dumps({"query": query, "results": results, "unresponsive_engines": []}), "application/json")

    def _matches(self, query):
        only, never = re.findall(r"(?<!-)site:([\w.-]+)", query), re.findall(r"-site:([\w.-]+)", query)
        wanted = words(re.sub(r"-?site:\S+", " ", query))

        def within(listing, sites):
            return any(f".{urlsplit(listing.url).hostname}".endswith(f".{site}") for site in sites)

        def shared(listing):
            return len(wanted & words(f"{listing.title} {listing.text}"))

        listings = [x for x in list(self._listings.values()) if (not only or within(x, only)) and not within(x, never)]
        return sorted(filter(shared, listings), key=shared, reverse=True)[:10]


def _house_rule(request):
    """What two real sites do, whatever the test put there."""
    parts = urlsplit(request.url)
    if f".{parts.hostname}".endswith(".sec.gov") and "@" not in request.headers.get("User-Agent", ""):
        return Reply(SEC_REFUSAL, status=403)
    if f".{parts.hostname}".endswith(".reddit.com") and parts.path == "/robots.txt":
        return Reply("User-agent: *\nDisallow: /\n", "text/plain")
    return None


def _key(url):
    return unquote(url).rstrip("/")


class _Server(ThreadingHTTPServer):
    request_queue_size = 512
    web: StandinWeb

    def handle_error(self, request, client_address):
        """Clients hang up on purpose; anything else is a fault in a test's handler and is printed."""
        if not isinstance(sys.exception(), OSError):
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def do_GET(self):
        web = self.server.web
        url = web.url + self.path if self.path.startswith("/") else self.path
        body = self.rfile.read(int(self.headers.get("Content-Length") or 0))
        self.send(web.answer(Seen(self.command, url, self.headers, body)))

    do_HEAD = do_POST = do_GET

    def do_CONNECT(self):
        self.server.web.seen.append(Seen("CONNECT", f"https://{self.path}", self.headers, b""))
        self.send(Reply("this web has plain http only", "text/plain", 502))

    def send(self, reply):
        data = reply.body.encode() if isinstance(reply.body, str) else reply.body
        self.send_response(reply.status)
        for name, value in {"Content-Type": reply.content_type, "Content-Length": len(data), **reply.headers}.items():
            if value is not None:
                self.send_header(name, str(value))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(data)
