"""A language model on loopback, behind Anthropic's Messages API and OpenAI's two APIs."""

import json
import threading
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count

from standins.model_openai import from_completions, from_responses, to_completion, to_response
from standins.model_player import Seen, play, say, searched
from standins.model_rules import MODELS, Rejected, prefix, require, signature, validate, walk, without_skipped
from standins.model_servers import OpenServer, as_enforced, tools_in

KEY = "sk-ant-standin-0123456789"
SPANNING_KEY, WORKSPACE = "sk-ant-standin-spans-workspaces", "wrkspc_01Standin"
NO_CREDIT = "Your credit balance is too low to access the Anthropic API. Please go to Plans & Billing."
SEARCH_RESULT_TOKENS = 9000


@dataclass
class Turn:
    """A reply with something unusual about it. Without content, it carries what the player would have said."""

    content: list | None = None
    stop_reason: str | None = None
    delay: float = 0.0
    fault: str | None = None
    """overloaded_in_stream, cut_short, dropped, hangs or garbage."""
    refusal: str = "bio"
    message: dict | None = None
    """Sent as it is, as the `message` of a Chat Completions reply."""


@dataclass
class Error:
    status: int
    kind: str = "api_error"
    code: str | None = None
    message: str = "Something went wrong"
    headers: dict = field(default_factory=dict)


class StandinModel:
    def __init__(self, player=play, delay=0.0):
        self.player, self.delay = player, delay
        self.requests: list[Seen] = []
        self.rejected: list[str] = []
        """Requests that the real API would have refused. Assert that it is empty."""
        self.usages: list[dict] = []
        self.paths: list[str] = []
        self.asked_about: list[str] = []
        """The paths of GET requests."""
        self._usual_behaviour()
        self._scripts = {False: deque(), True: deque(), "search": deque(), "intent": deque()}
        self._cached: set[str] = set()
        self._paused: list[list] = []
        self._ids = count(1)
        self._closing = threading.Event()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.daemon_threads, self._server.model = True, self
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def _usual_behaviour(self):
        self.compiles_schemas = True
        self.web_search = lambda query: []
        """Gives the listings for Claude's web search. None when an administrator has turned it off."""
        self.window: int | None = None
        """A context of so many tokens. Past it, Ollama cuts the prompt without a word, and the others refuse."""
        self.server = OpenServer()
        """What serves `llama-small`."""
        self.tells_window = True

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._closing.set()
        self._server.shutdown()
        self._server.server_close()

    def env(self):
        return {"ANTHROPIC_API_KEY": KEY, "ANTHROPIC_BASE_URL": self.url}

    def openai_env(self):
        return {"OPENAI_API_KEY": KEY, "OPENAI_BASE_URL": f"{self.url}/v1", "FOOTNOTE_OPENAI_MODEL": "llama-small"}

    def script(self, *turns, judge=False, search=False, intent=False):
        """Queues replies: a block, a list of blocks, a Turn, an Error, or a function of the request giving one."""
        self._scripts["intent" if intent else "search" if search else judge].extend(turns)

    def reset(self):
        for kept in (self.requests, self.rejected, self.usages, self.paths, self._cached, *self._scripts.values()):
            kept.clear()
        self.asked_about.clear()
        self.player, self.delay = play, 0.0
        self._usual_behaviour()

    @property
    def research_requests(self):
        return [seen for seen in self.requests if not (seen.is_judge or seen.is_search or seen.is_intent)]

    def reply_to(self, body):
        is_open, grammar = body["model"] == "llama-small", body.get("response_schema")
        body = self.server.shown(body, self.window) if is_open else body
        # A player that must write a call as JSON chooses among the calls that the schema leaves open.
        seen = Seen(body | {"tools": tools_in(grammar)} if grammar and tools_in(grammar) else body)
        self.requests.append(seen)
        last = body["messages"][-1]
        require(last["role"] == "user" or last["content"] in self._paused, "assistant prefill is not supported")
        schema = body.get("output_config", {}).get("format", {}).get("schema")
        is_strict = schema or any(tool.get("strict") for tool in body.get("tools", []))
        require(
            self.compiles_schemas or not is_strict, "The compiled grammar is too large. Simplify your tool schemas."
        )
        queue = self._scripts["intent" if seen.is_intent else "search" if seen.is_search else seen.is_judge]
        turn = queue.popleft() if queue else self._search if seen.is_search else self.player
        turn = turn(seen) if callable(turn) else turn
        if isinstance(turn, Error):
            return turn
        turn = turn if isinstance(turn, Turn) else Turn([turn] if isinstance(turn, dict) else turn)
        self._closing.wait(turn.delay or self.delay)
        content = play(seen) if turn.content is None else turn.content
        if grammar:
            content = as_enforced(content, grammar)
        elif is_open and body.get("tools") and self.server.tools == "ignored":
            content = [say("It was long ago, I think.")]
        content = [b | {"id": f"toolu_{next(self._ids)}"} if b["type"] == "tool_use" else b for b in content]
        traits = MODELS[body["model"]]
        if schema and traits.skips_optional:
            with suppress(ValueError, LookupError):
                content = [say(json.dumps(without_skipped(json.loads(content[0]["text"]), schema)))]
        if body.get("thinking") and last["role"] == "user":
            if traits.notes_as_thinking and [block["type"] for block in content[:2]] == ["text", "tool_use"]:
                content = [_thinking(body, content[0]["text"]), *content[1:]]
            content = [_thinking(body, "Let me see what is needed."), *content]
        if turn.stop_reason == "pause_turn":
            self._paused.append(content)
        natural = "tool_use" if any(block["type"] == "tool_use" for block in content) else "end_turn"
        return replace(turn, content=content, stop_reason=turn.stop_reason or natural)

    def _search(self, seen):
        require(self.web_search, "Web search is not enabled for this organization.")
        [tool] = seen.body["tools"]
        operators = [f"site:{site}" for site in tool.get("allowed_domains", [])]
        operators += [f"-site:{site}" for site in tool.get("blocked_domains", [])]
        results = [
            {"type": "web_search_result", "url": found.url, "title": found.title, "encrypted_content": "EqgfCioIARgB"}
            | {"page_age": found.published and f"{date.fromisoformat(found.published):%B %d, %Y}"}
            for found in self.web_search(" ".join([seen.last, *operators]))
        ]
        return searched(seen.last, results)

    def count_tokens(self, body, content):
        """Four characters a token, with the cache as the API keeps it: by exact prefix, at marked places."""
        whole = len(body["messages"])
        sizes = {length: len(prefix(body, length)) // 4 for length in range(whole + 1)}
        at_end = any("cache_control" in node for node in [body, *walk(body["messages"][-1])])
        marked = [0] * any("cache_control" in node for node in walk(body.get("system"))) + [whole] * at_end
        marked = [length for length in marked if sizes[length] >= MODELS[body["model"]].cache_minimum]
        read = max(
            (sizes[n] for n in sizes if marked and n <= marked[-1] and prefix(body, n) in self._cached), default=0
        )
        written = sizes[marked[-1]] - read if marked else 0
        self._cached.update(prefix(body, length) for length in marked)
        usage = {
            "input_tokens": sizes[whole] - read - written,
            "cache_read_input_tokens": read,
            "cache_creation_input_tokens": written,
            "output_tokens": len(json.dumps(content)) // 4,
        }
        if self.window and self.server.kind == "ollama" and usage["input_tokens"] > self.window:
            usage["input_tokens"] = self.window // 2 + 2
        if any(block["type"] == "web_search_tool_result" and isinstance(block["content"], list) for block in content):
            usage["input_tokens"] += SEARCH_RESULT_TOKENS
            usage["server_tool_use"] = {"web_search_requests": 1, "web_fetch_requests": 0}
        self.usages.append(usage | {"model": body["model"]})
        return usage


def _thinking(body, thought):
    return {"type": "thinking", "thinking": thought, "signature": signature(body, len(body["messages"]), thought)}


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        model = self.server.model
        model.asked_about.append(path := self.path.partition("?")[0])
        if model.window and model.tells_window and (description := model.server.description(path, model.window)):
            self._send(200, json.dumps(description))
        else:
            self._send(404, "404 page not found", "text/plain")

    def _check_key(self):
        key, workspace = self.headers["Authorization"], self.headers["anthropic-workspace-id"]
        if key not in (f"Bearer {KEY}", f"Bearer {SPANNING_KEY}"):
            raise Rejected("invalid API key", 401, "authentication_error")
        require(workspace in (None, WORKSPACE), "anthropic-workspace-id header must be a valid workspace ID.")
        needed = "anthropic-workspace-id is required when authenticating with an identity-linked API key."
        require(workspace or key == f"Bearer {KEY}", needed)

    def do_POST(self):
        model = self.server.model
        raw = self.rfile.read(int(self.headers["Content-Length"]))
        path = self.path.partition("?")[0]
        model.paths.append(path)
        translate = {"/v1/chat/completions": from_completions, "/v1/responses": from_responses}.get(path)
        is_openai = bool(translate)
        with suppress(ConnectionError):
            try:
                body = translate(json.loads(raw)) if is_openai else json.loads(raw)
                if not is_openai and (path != "/v1/messages" or not self.headers["anthropic-version"]):
                    raise Rejected("not found", 404, "not_found_error")
                if is_openai and model.server.schemas == "missing":
                    raise Rejected("not found", 404, "not_found_error")
                # A server of open models needs no key. The SDKs send "none" in its place.
                if body.get("model") != "llama-small" or self.headers["Authorization"] != "Bearer none":
                    self._check_key()
                validate(body)
                turn = model.reply_to(body)
            except Rejected as rejected:
                model.rejected.append(str(rejected))
                turn = Error(rejected.status, rejected.kind, message=str(rejected))
            if isinstance(turn, Error):
                error = {"type": turn.kind, "message": turn.message, "code": turn.code}
                error |= {"details": {"error_code": turn.code}} if turn.code else {}
                self._send(turn.status, json.dumps({"type": "error", "error": error}), headers=turn.headers)
            elif turn.fault == "garbage":
                self._send(200, "<html>Welcome to the hotel's network</html>", "text/html")
            elif path == "/v1/responses":
                self._send(200, json.dumps(to_response(turn, model.count_tokens(body, turn.content), body["model"])))
            elif is_openai:
                self._send(200, json.dumps(to_completion(turn, model.count_tokens(body, turn.content))))
            else:
                self._send_message(body, turn, model.count_tokens(body, turn.content))

    def _send(self, status, text, kind="application/json", headers=None, missing=0):
        data = text.encode()
        self.send_response(status)
        for name, value in {"Content-Type": kind, "Content-Length": len(data) + missing, **(headers or {})}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    def _send_message(self, body, turn, usage):
        message = {"id": "msg_1", "type": "message", "role": "assistant", "model": body["model"], "usage": usage}
        ending = {"stop_reason": turn.stop_reason, "stop_sequence": None}
        if turn.stop_reason == "refusal":
            ending["stop_details"] = {"type": "refusal", "category": turn.refusal}
        if not body.get("stream"):
            return self._send(200, json.dumps(message | ending | {"content": turn.content}))
        opening = message | {
            "content": [],
            "stop_reason": None,
            "usage": usage | {"output_tokens": 1, "server_tool_use": None},
        }
        events = [{"type": "message_start", "message": opening}]
        events += [event | {"index": n} for n, block in enumerate(turn.content) for event in _block_events(block)]
        if turn.fault == "overloaded_in_stream":
            events[2:] = [{"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}}]
        elif not turn.fault:
            events += [{"type": "message_delta", "delta": ending, "usage": usage}, {"type": "message_stop"}]
        stream = "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events)
        self._send(200, stream, "text/event-stream", missing=100 * (turn.fault in ("dropped", "hangs")))
        return turn.fault == "hangs" and self.server.model._closing.wait(30)


def _block_events(block):
    if block["type"] == "text":
        empty, deltas = {"text": ""}, [{"type": "text_delta", "text": block["text"]}]
    elif block["type"] == "thinking":
        empty = {"thinking": "", "signature": ""}
        deltas = [{"type": f"{part}_delta", part: block[part]} for part in ("thinking", "signature")]
    elif block["type"] == "web_search_tool_result":
        empty, deltas = {}, []
    else:
        text = json.dumps(block["input"])
        empty, deltas = {"input": {}}, [{"type": "input_json_delta", "partial_json": p} for p in (text[:9], text[9:])]
    yield {"type": "content_block_start", "content_block": block | empty}
    yield from ({"type": "content_block_delta", "delta": delta} for delta in deltas)
    yield {"type": "content_block_stop"}
