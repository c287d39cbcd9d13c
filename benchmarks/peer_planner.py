"""One OpenAI-style server that plays the language model for both sides, and hands both the same queries."""

import json
import time
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from typing import Any

from agent.text.search_words import keywords


def scripted_queries(question: str) -> list[str]:
    """Three rewordings, as many as gpt-researcher asks its planner for. They are made without the answer."""
    words = keywords(question)
    most = max(2, round(len(words) * 2 / 3))
    return [" ".join([*words, "news"]), " ".join([*words[:most], "latest"]), " ".join([*words[-most:], "report"])]


@dataclass
class Call:
    at: float
    messages: list[dict[str, Any]]
    tools: list[Any]

    @property
    def texts(self) -> list[str]:
        """All that a model would be billed for reading."""
        calls = [call["function"] for message in self.messages for call in message.get("tool_calls", [])]
        return [*(message["content"] or "" for message in self.messages), *map(json.dumps, self.tools + calls)]

    @property
    def tool_results(self) -> str:
        return "\n".join(message["content"] for message in self.messages if message["role"] == "tool")


class Planner(ThreadingHTTPServer):
    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.question = ""
        self.calls: list[Call] = []
        Thread(target=self.serve_forever, daemon=True).start()

    def begin(self, question: str) -> None:
        self.question, self.calls = question, []

    def reply(self, call: Call) -> dict[str, Any]:
        queries = scripted_queries(self.question)
        if call.tool_results:
            return _tool_calls("answer", [{"status": "not_found"}])
        if call.tools:
            # gpt-researcher adds the question itself to its planner's queries.
            return _tool_calls("search", [{"query": q, "goal": self.question} for q in [self.question, *queries]])
        if "search queries to research" in call.messages[-1]["content"]:
            return {"content": json.dumps(queries)}
        if "agent_role_prompt" in call.messages[0]["content"]:
            return {"content": json.dumps({"server": "News Agent", "agent_role_prompt": "You research the news."})}
        return {"content": "The report."}


def _tool_calls(name: str, inputs: list[dict[str, str]]) -> dict[str, Any]:
    functions = ({"name": name, "arguments": json.dumps(each)} for each in inputs)
    calls = [{"id": f"{name}{n}", "type": "function", "function": each} for n, each in enumerate(functions)]
    return {"content": None, "tool_calls": calls}


class Handler(BaseHTTPRequestHandler):
    server: Planner

    def log_message(self, *_: object) -> None:
        pass

    def do_POST(self) -> None:
        asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        call = Call(time.monotonic(), asked["messages"], asked.get("tools", []))
        self.server.calls.append(call)
        message, streams = {"role": "assistant", **self.server.reply(call)}, asked.get("stream")
        choice = {"index": 0, "finish_reason": "tool_calls" if call.tools else "stop"}
        choice["delta" if streams else "message"] = message
        usage = {"prompt_tokens": 0, "completion_tokens": 0, "total_tokens": 0}
        reply = json.dumps({"id": "1", "created": 0, "model": asked["model"], "choices": [choice], "usage": usage})
        body = (f"data: {reply}\n\ndata: [DONE]\n\n" if streams else reply).encode()
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream" if streams else "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)
