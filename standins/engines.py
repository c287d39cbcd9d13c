"""The search engines that ddgs reads, behind a proxy that answers each tunnel itself and never connects onward."""

import ssl
import subprocess
import threading
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl

HOSTS = ("html.duckduckgo.com", "search.brave.com", "www.startpage.com", "search.yahoo.com", "www.mojeek.com")


class StandinEngines:
    """DuckDuckGo lists `results[query]`, and the others list nothing. Clients must trust `authority`."""

    def __init__(self, folder: Path):
        self.results: dict[str, list[tuple[str, str]]] = {}
        self.status = 200
        self.stalled: tuple[str, ...] = ()
        """Hosts that take a request and never answer."""
        self.closing = threading.Event()
        self.forms: list[dict[str, str]] = []
        self.authority = folder / "authority.pem"
        new = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2"
        names = ",".join(f"DNS:{host}" for host in HOSTS)
        for arguments in (
            "-subj /CN=standin -keyout authority.key -out authority.pem",
            "-subj /CN=engines -keyout site.key -out site.pem -CA authority.pem -CAkey authority.key "
            f"-addext basicConstraints=CA:FALSE -addext subjectAltName={names}",
        ):
            subprocess.run(f"{new} {arguments}".split(), cwd=folder, check=True, capture_output=True)
        self.tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self.tls.load_cert_chain(folder / "site.pem", folder / "site.key")
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.engines = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_CONNECT(self):
        self.send_response(200)
        self.end_headers()
        with self.server.engines.tls.wrap_socket(self.connection, server_side=True) as tunnel:
            _Handler(tunnel, self.client_address, self.server)

    def do_GET(self):
        engines, results = self.server.engines, []
        form = dict(parse_qsl(self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()))
        if self.headers["Host"] in engines.stalled:
            engines.closing.wait(30)
            return
        if self.headers["Host"] == HOSTS[0]:
            engines.forms.append(form)
            results = engines.results.get(form["q"], [])
        rows = (
            f'<div class="result__body"><h2>{escape(t)}</h2><a href="{url}">A snippet.</a></div>' for url, t in results
        )
        body = f"<html><body>{''.join(rows)}</body></html>".encode()
        self.send_response(engines.status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    do_POST = do_GET
