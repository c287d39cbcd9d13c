"""The stand-in's HTTP side: tokens, injected faults, response URLs and files, around the API's methods."""

import asyncio
import json
import time
from dataclasses import dataclass, field

from aiohttp import web

from standins.slack_limits import Refused
from standins.slack_methods import Methods, content
from standins.slack_workspace import BOT

BOT_TOKEN, APP_TOKEN = "xoxb-standin-bot-token", "xapp-standin-app-token"
# Refusals that no state of the workspace excuses: the app's request was wrong.
MISTAKES = {"invalid_blocks", "invalid_blocks_format", "msg_blocks_too_long", "msg_too_long", "no_text", "used_url"}
MISTAKES |= {"invalid_arguments", "missing_scope", "unknown_method", "invalid_metadata_format", "invalid_json"}
MISTAKES |= {"markdown_text_conflict", "not_allowed_token_type", "exchanged_trigger_id", "invalid_trigger_id"}


@dataclass
class Call:
    method: str
    args: dict = field(repr=False)
    error: str | None = None
    at: float = field(default_factory=time.monotonic)


@dataclass
class ResponseUrl:
    channel: str
    user: str
    source: object = None
    """The message whose control was used."""
    uses: int = 0
    issued: float = field(default_factory=time.monotonic)


class Server:
    def __init__(self, slack):
        self.slack, self.methods = slack, Methods(slack)
        self.app = web.Application(client_max_size=100 * 2**20)
        self.app.router.add_route("*", "/api/{method}", self.api)
        self.app.router.add_get("/link", slack.delivery.accept_socket)
        self.app.router.add_post("/respond/{key}", self.respond)
        self.app.router.add_post("/upload/{file}", self.upload)
        self.app.add_routes(slack.downloads.routes(BOT_TOKEN))

    async def api(self, request):
        slack, method, args = self.slack, request.match_info["method"], dict(request.query)
        try:
            is_json = request.content_type == "application/json" and request.can_read_body
            args |= await request.json() if is_json else await request.post()
        except ValueError:
            return self.refuse(Call(method, args), Refused("invalid_json"))
        token = request.headers.get("Authorization", "").removeprefix("Bearer ") or args.get("token")
        call = Call(method, args)
        with slack.lock:
            slack.calls.append(call)
            wait = slack.faults.seconds_to_wait(method, args)
            fault = None if wait else slack.faults.take(method, args)
        how = "ratelimited" if wait else fault and fault.how
        call.error = how and str(how)
        if how == "ratelimited":
            headers = {"Retry-After": str(wait or int(fault.seconds))}
            return web.json_response({"ok": False, "error": how}, status=429, headers=headers)
        if isinstance(how, int):
            return web.Response(status=how, text="<html><body>Server error</body></html>", content_type="text/html")
        if how == "slow":
            await asyncio.sleep(fault.seconds)
        elif how == "lost_request":
            return hang_up(request)
        elif how not in (None, "lost_reply", "slow_reply", "error_after_success"):
            return web.json_response({"ok": False, "error": how})
        try:
            with slack.lock:
                self.check_token(method, token)
                body = json.dumps({"ok": True, **self.methods(method, args)})
        except Refused as refusal:
            return self.refuse(call, refusal)
        if how == "slow_reply":
            await asyncio.sleep(fault.seconds)
        elif how == "lost_reply":
            return hang_up(request)
        elif how == "error_after_success":
            return web.json_response({"ok": False, "error": "internal_error"})
        return web.json_response(text=body, headers={"x-oauth-scopes": ",".join(slack.scopes)})

    def check_token(self, method, token):
        if method == "api.test":
            return
        if token not in (BOT_TOKEN, APP_TOKEN):
            raise Refused("invalid_auth" if token else "not_authed")
        if method != "auth.test" and (token == APP_TOKEN) != (method == "apps.connections.open"):
            raise Refused("not_allowed_token_type")
        if token == BOT_TOKEN and self.slack.token_error:
            raise Refused(self.slack.token_error)

    def refuse(self, call, refusal, status=200):
        call.error = refusal.error
        if refusal.error in MISTAKES:
            self.slack.mistakes.append(f"{call.method}: {refusal}")
        detail = {"response_metadata": {"messages": [f"[ERROR] {refusal.detail}"]}} if refusal.detail else {}
        return web.json_response({"ok": False, "error": refusal.error, **detail, **refusal.extra}, status=status)

    async def respond(self, request):
        call = Call("response_url", await request.json())
        with self.slack.lock:
            self.slack.calls.append(call)
            target = self.slack.response_urls.get(request.match_info["key"])
            if target is None or time.monotonic() - target.issued > 1800:
                return self.refuse(call, Refused("expired_url"), 404)
            target.uses += 1
            if target.uses > 5:
                return self.refuse(call, Refused("used_url"), 404)
            try:
                self.show_response(target, call.args)
            except Refused as refusal:
                return self.refuse(call, refusal, 400)
        return web.Response(text="ok")

    def show_response(self, target, body):
        """A response to a click replaces the clicked message unless it says otherwise."""
        source = target.source
        if source and body.get("delete_original"):
            self.slack.delete(source)
        elif source and source.user == BOT and body.get("replace_original", True):
            self.slack.change(source, **{**content(body), "metadata": source.metadata})
        else:
            only_for = None if body.get("response_type") == "in_channel" else target.user
            place = {"thread_ts": body.get("thread_ts"), "only_for": only_for}
            self.slack.announce(self.slack.workspace.post(target.channel, BOT, **place, **content(body)))

    async def upload(self, request):
        file, data = self.slack.workspace.files.get(request.match_info["file"]), await request.read()
        if file is None or len(data) != file.size:
            return web.Response(status=400, text="unknown file, or not the length that was announced")
        file.data = data
        return web.Response(text=f"OK - {len(data)}")


def hang_up(request):
    if request.transport:
        request.transport.abort()
    return web.Response()
