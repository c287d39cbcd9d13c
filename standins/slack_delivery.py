"""Brings events, commands and clicks to the app, over Socket Mode or signed HTTP, and notes each acknowledgement."""

import asyncio
import contextlib
import hashlib
import hmac
import json
import random
import time
import uuid
from dataclasses import dataclass, field
from urllib.parse import urlencode

import aiohttp
from aiohttp import web

from standins.slack_workspace import APP

SIGNING_SECRET = "standin-signing-secret"


@dataclass(eq=False)
class ItemSummary:
    type: str
    """events_api, slash_commands or interactive."""
    payload: dict = field(repr=False)
    on_response: object = field(default=None, repr=False)
    attempts: int = 0
    acked: bool = False
    ack_seconds: float | None = None
    """From the first attempt to the first acknowledgement."""
    response: dict | None = None
    gave_up: bool = False
    sent_at: float | None = None

    @property
    def kind(self):
        return self.payload.get("event", self.payload).get("type", "command")


class Delivery:
    def __init__(self, lock):
        self.envelopes = []
        self.sockets = []
        self.connections_made = 0
        self.request_url = None
        self.ack_timeout = 3.0
        # Slack retries at once, after a minute and after five.
        self.retry_delays = [0, 1, 5]
        self.acks_to_lose = 0
        self.tickets = set()
        self.handshakes_to_fail = 0
        """Each uses up its address, as a connection would."""
        self.loop = None
        self._lock = lock
        self._awaited = {}
        self._tasks = set()
        self._dice = random.Random(0)

    def send(self, envelope):
        """Safe to call from any thread."""
        self.envelopes.append(envelope)
        self.run(self._deliver(envelope))
        return envelope

    def run(self, coroutine):
        def start():
            task = self.loop.create_task(coroutine)
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)

        self.loop.call_soon_threadsafe(start)

    async def _deliver(self, envelope):
        delays = self.retry_delays if envelope.type == "events_api" else []
        for delay in [0, *delays]:
            if delay:
                await asyncio.sleep(delay)
            # Unlike Slack, wait for the app to connect, so that a test need not time its restarts.
            while not self.sockets and not self.request_url:
                await asyncio.sleep(0.02)
            envelope.sent_at = envelope.sent_at or time.monotonic()
            envelope.attempts += 1
            await (self._over_http(envelope) if self.request_url else self._over_socket(envelope))
            if envelope.acked:
                return
        envelope.gave_up = True

    def _acknowledge(self, envelope, response):
        with self._lock:
            if self.acks_to_lose > 0:
                self.acks_to_lose -= 1
            elif not envelope.acked:
                envelope.ack_seconds, envelope.response = time.monotonic() - envelope.sent_at, response
                if envelope.on_response:
                    envelope.on_response(response or {})
                envelope.acked = True

    async def _over_socket(self, envelope):
        envelope_id, answered = str(uuid.uuid4()), asyncio.Event()
        is_event = envelope.type == "events_api"
        frame = {"envelope_id": envelope_id, "type": envelope.type, "payload": envelope.payload}
        frame["accepts_response_payload"] = not is_event
        if is_event:
            frame |= {"retry_attempt": envelope.attempts - 1, "retry_reason": "timeout" * (envelope.attempts > 1)}
        self._awaited[envelope_id] = envelope, answered
        with contextlib.suppress(ConnectionError, TimeoutError):
            await self._dice.choice(self.sockets)[0].send_json(frame)
            await asyncio.wait_for(answered.wait(), self.ack_timeout)

    async def _over_http(self, envelope):
        if envelope.type == "events_api":
            body, content_type = json.dumps(envelope.payload), "application/json"
        else:
            form = {"payload": json.dumps(envelope.payload)} if envelope.type == "interactive" else envelope.payload
            body, content_type = urlencode(form), "application/x-www-form-urlencoded"
        headers = {"Content-Type": content_type, **signed(body)}
        if envelope.attempts > 1:
            headers |= {"X-Slack-Retry-Num": str(envelope.attempts - 1), "X-Slack-Retry-Reason": "http_timeout"}
        timeout = aiohttp.ClientTimeout(total=self.ack_timeout)
        with contextlib.suppress(aiohttp.ClientError, TimeoutError):
            async with aiohttp.request("POST", self.request_url, data=body, headers=headers, timeout=timeout) as reply:
                text = await reply.text()
                if reply.status == 200:
                    response = json.loads(text) if text.startswith("{") else {"text": text} if text else None
                    self._acknowledge(envelope, response)

    async def accept_socket(self, request):
        ticket = request.query.get("ticket")
        if ticket not in self.tickets or len(self.sockets) >= 10:
            return web.Response(status=403, text="a used ticket, or over 10 connections")
        self.tickets.remove(ticket)
        if self.handshakes_to_fail > 0:
            self.handshakes_to_fail -= 1
            return web.Response(status=503)
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        hello = {"type": "hello", "num_connections": len(self.sockets) + 1, "connection_info": {"app_id": APP}}
        await socket.send_json({**hello, "debug_info": {"approximate_connection_time": 18060}})
        connection = socket, request.transport
        self.sockets.append(connection)
        self.connections_made += 1
        try:
            async for frame in socket:
                body = json.loads(frame.data) if frame.type == aiohttp.WSMsgType.TEXT else {}
                if awaited := self._awaited.pop(body.get("envelope_id"), None):
                    self._acknowledge(awaited[0], body.get("payload"))
                    awaited[1].set()
        finally:
            if connection in self.sockets:
                self.sockets.remove(connection)
        return socket

    async def drop_sockets(self, reason=None):
        """With a reason Slack says goodbye first; without, the line just goes dead."""
        connections, self.sockets = self.sockets, []
        for socket, transport in connections:
            if reason:
                with contextlib.suppress(ConnectionError):
                    await socket.send_json({"type": "disconnect", "reason": reason})
            else:
                transport.abort()


def signed(body, secret=SIGNING_SECRET, at=None):
    """The headers with which Slack signs a request."""
    timestamp = str(int(time.time() if at is None else at))
    digest = hmac.new(secret.encode(), f"v0:{timestamp}:{body}".encode(), hashlib.sha256).hexdigest()
    return {"X-Slack-Request-Timestamp": timestamp, "X-Slack-Signature": f"v0={digest}"}
