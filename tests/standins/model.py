"""A language model on loopback, behind Anthropic's Messages API and OpenAI's Chat Completions API."""

import json
import threading
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count

from tests.standins.model_player import Seen, play
from tests.standins.model_rules import MODELS, Rejected, prefix, require, signature, validate, walk

KEY = "sk-ant-standin-0123456789"


@dataclass
class Turn:
    """A reply with something unusual about it. Without content, it carries what the player would have said."""

    content: list | None = None
    stop_reason: str | None = None
    delay: float = 0.0
    fault: str | None = None
    """overloaded_in_stream, cut_short, dropped or garbage."""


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
        self._scripts = {False: deque(), True: deque()}
        self._cached: set[str] = set()
        self._paused: list[list] = []
        self._ids = count(1)
        self._closing = threading.Event()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.daemon_threads, self._server.model = True, self
        self.url = f"http://127.0.0.1:{self._server.server_port}"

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

    def script(self, *turns, judge=False):
        """Queues replies: a block, a list of blocks, a Turn, an Error, or a function of the request giving one."""
        self._scripts[judge].extend(turns)

    def reset(self):
        for kept in (self.requests, self.rejected, self.usages, self._cached, *self._scripts.values()):
            kept.clear()
        self.player, self.delay = play, 0.0

    @property
    def research_requests(self):
        return [seen for seen in self.requests if not seen.is_judge]

    def reply_to(self, body):
        seen = Seen(body)
        self.requests.append(seen)
        last = body["messages"][-1]
        require(last["role"] == "user" or last["content"] in self._paused, "assistant prefill is not supported")
        queue = self._scripts[seen.is_judge]
        turn = queue.popleft() if queue else self.player
        turn = turn(seen) if callable(turn) else turn
        if isinstance(turn, Error):
            return turn
        turn = turn if isinstance(turn, Turn) else Turn([turn] if isinstance(turn, dict) else turn)
        self._closing.wait(turn.delay or self.delay)
        content = play(seen) if turn.content is None else turn.content
        content = [b | {"id": f"toolu_{next(self._ids)}"} if b["type"] == "tool_use" else b for b in content]
        if body.get("thinking") and last["role"] == "user":
            thought = "Let me see what is needed."
            signed = signature(body, len(body["messages"]), thought)
            content = [{"type": "thinking", "thinking": thought, "signature": signed}, *content]
        if turn.stop_reason == "pause_turn":
            self._paused.append(content)
        natural = "tool_use" if any(block["type"] == "tool_use" for block in content) else "end_turn"
        return Turn(content, turn.stop_reason or natural, fault=turn.fault)

    def count_tokens(self, body, content):
        """Four characters a token, with the cache as the API keeps it: by exact prefix, at marked places."""
        whole = len(body["messages"])
        sizes = {length: len(prefix(body, length)) // 4 for length in range(whole + 1)}
        marked = [0] * any("cache_control" in node for node in walk(body.get("system"))) + [whole] * (
            "cache_control" in body
        )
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
        self.usages.append(usage | {"model": body["model"]})
        return usage


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_POST(self):
        model = self.server.model
        raw = self.rfile.read(int(self.headers["Content-Length"]))
        path = self.path.partition("?")[0]
        is_openai = path == "/v1/chat/completions"
        with suppress(ConnectionError):
            try:
                body = _from_openai(json.loads(raw)) if is_openai else json.loads(raw)
                if not is_openai and (path != "/v1/messages" or not self.headers["anthropic-version"]):
                    raise Rejected("not found", 404, "not_found_error")
                needs_key = is_openai or body.get("model", "").startswith("claude")
                if needs_key and self.headers["Authorization"] != f"Bearer {KEY}":
                    raise Rejected("invalid API key", 401, "authentication_error")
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
            elif is_openai:
                self._send(200, json.dumps(_to_openai(turn, model.count_tokens(body, turn.content))))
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
            ending["stop_details"] = {"type": "refusal", "category": "bio"}
        if not body.get("stream"):
            return self._send(200, json.dumps(message | ending | {"content": turn.content}))
        opening = message | {"content": [], "stop_reason": None, "usage": usage | {"output_tokens": 1}}
        events = [{"type": "message_start", "message": opening}]
        events += [event | {"index": n} for n, block in enumerate(turn.content) for event in _block_events(block)]
        if turn.fault == "overloaded_in_stream":
            events[2:] = [{"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}}]
        elif not turn.fault:
            events += [{"type": "message_delta", "delta": ending, "usage": usage}, {"type": "message_stop"}]
        stream = "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events)
        return self._send(200, stream, "text/event-stream", missing=100 * (turn.fault == "dropped"))


def _block_events(block):
    if block["type"] == "text":
        empty, deltas = {"text": ""}, [{"type": "text_delta", "text": block["text"]}]
    elif block["type"] == "thinking":
        empty = {"thinking": "", "signature": ""}
        deltas = [{"type": f"{part}_delta", part: block[part]} for part in ("thinking", "signature")]
    else:
        text = json.dumps(block["input"])
        empty, deltas = {"input": {}}, [{"type": "input_json_delta", "partial_json": p} for p in (text[:9], text[9:])]
    yield {"type": "content_block_start", "content_block": block | empty}
    yield from ({"type": "content_block_delta", "delta": delta} for delta in deltas)
    yield {"type": "content_block_stop"}


def _from_openai(request):
    """Restated as a Messages request, so that one set of rules and one player serve both APIs."""
    body = {"model": request["model"], "messages": []}
    body["max_tokens"] = request.get("max_tokens") or request.get("max_completion_tokens")
    if "tools" in request:
        functions = [tool["function"] for tool in request["tools"]]
        body["tools"] = [{"name": function["name"], "input_schema": function["parameters"]} for function in functions]
    for message in request["messages"]:
        require(isinstance(message["content"], str), "content must be a string")
        blocks = [{"type": "text", "text": message["content"]}] if message["content"] else []
        if message["role"] == "system":
            body["system"] = blocks
            continue
        if message["role"] == "tool":
            blocks = [{"type": "tool_result", "tool_use_id": message["tool_call_id"], "content": blocks}]
        for made in message.get("tool_calls", []):
            name, arguments = made["function"]["name"], json.loads(made["function"]["arguments"])
            blocks.append({"type": "tool_use", "id": made["id"], "name": name, "input": arguments})
        role = "assistant" if message["role"] == "assistant" else "user"
        if body["messages"] and body["messages"][-1]["role"] == role:
            body["messages"][-1]["content"] += blocks
        else:
            body["messages"].append({"role": role, "content": blocks})
    return body


def _to_openai(turn, usage):
    calls = [
        {
            "id": block["id"],
            "type": "function",
            "function": {"name": block["name"], "arguments": block.get("raw") or json.dumps(block["input"])},
        }
        for block in turn.content
        if block["type"] == "tool_use"
    ]
    text = "".join(block["text"] for block in turn.content if block["type"] == "text")
    finish = {"tool_use": "tool_calls", "max_tokens": "length", "refusal": "content_filter"}.get(
        turn.stop_reason, "stop"
    )
    message = {"role": "assistant", "content": text or None} | ({"tool_calls": calls} if calls else {})
    tokens = {"prompt_tokens": usage["input_tokens"], "completion_tokens": usage["output_tokens"]}
    return {
        "id": "chatcmpl-1",
        "object": "chat.completion",
        "created": 0,
        "model": "llama-small",
        "choices": [{"index": 0, "message": message, "finish_reason": finish}],
        "usage": tokens | {"total_tokens": sum(tokens.values())},
    }
