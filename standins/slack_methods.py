"""The Web API's methods. Each takes the call's arguments and returns the reply's fields, or raises Refused."""

import json
import mimetypes
import re
import time
import uuid

from standins.slack_limits import Refused, check_blocks, check_view
from standins.slack_workspace import BOT, BOT_ID, TEAM, File, View

FAMILY = {"channel": "channels", "group": "groups", "im": "im", "mpim": "mpim"}
TYPES = {"public_channel": "channel", "private_channel": "group", "im": "im", "mpim": "mpim"}
SCOPES = {
    **dict.fromkeys(["chat.postMessage", "chat.postEphemeral", "chat.update", "chat.delete"], "chat:write"),
    **dict.fromkeys(["files.getUploadURLExternal", "files.completeUploadExternal"], "files:write"),
    **dict.fromkeys(["reactions.add", "reactions.remove"], "reactions:write"),
    "files.info": "files:read",
    **dict.fromkeys(["users.info", "users.list"], "users:read"),
    "conversations.open": "im:write",
}


def required(args, name):
    if args.get(name) in (None, ""):
        raise Refused("invalid_arguments", f"missing required field: {name}")
    return args[name]


def flag(args, name, default=False):
    return default if args.get(name) is None else args[name] in (True, 1, "1", "true")


def structured(args, name, error="invalid_arguments"):
    try:
        return json.loads(args[name]) if isinstance(args.get(name), str) else args.get(name)
    except ValueError:
        raise Refused(error, f"{name} is not JSON") from None


def paged(args, name, values):
    start, limit = int(args.get("cursor") or 0), min(int(args.get("limit") or 100), 1000)
    more = start + limit < len(values)
    cursor = {"next_cursor": str(start + limit) if more else ""}
    return {name: values[start : start + limit], "has_more": more, "response_metadata": cursor}


def within(args, messages):
    """The messages between `oldest` and `latest`, which themselves count only with `inclusive`."""
    for name in ("oldest", "latest"):
        if not re.fullmatch(r"\d+(\.\d{1,6})?", str(args.get(name) or 0)):
            raise Refused(f"invalid_ts_{name}")
    oldest, latest = float(args.get("oldest") or 0), float(args.get("latest") or 0) or float("inf")
    ends = (oldest, latest) if flag(args, "inclusive") else ()
    return [m for m in messages if not m.only_for and (oldest < float(m.ts) < latest or float(m.ts) in ends)]


def content(args):
    """The checked text, blocks and metadata of a message."""
    text, blocks = args.get("text") or "", structured(args, "blocks", "invalid_blocks_format")
    if args.get("markdown_text"):
        if text or blocks:
            raise Refused("markdown_text_conflict")
        blocks = [{"type": "markdown", "text": args["markdown_text"]}]
    if not text and not blocks:
        raise Refused("no_text")
    check_blocks(blocks or [])
    metadata = structured(args, "metadata", "invalid_metadata_format")
    if metadata and not (metadata.get("event_type") and isinstance(metadata.get("event_payload"), dict)):
        raise Refused("invalid_metadata_format", "metadata needs event_type and event_payload")
    return {"text": text[:40_000], "blocks": with_block_ids(blocks or []), "metadata": metadata}


def has_rich_text(blocks):
    """Slack keeps a message that has only text as rich text."""
    return not blocks or any(block["type"] == "rich_text" for block in blocks)


def with_block_ids(blocks):
    return [{"block_id": uuid.uuid4().hex[:5], **block} for block in blocks]


class Methods:
    """`chat.postMessage` is `chat_postMessage`."""

    def __init__(self, slack):
        self._slack, self._space = slack, slack.workspace

    def _need_scope(self, scope):
        if scope and scope not in self._slack.scopes:
            raise Refused("missing_scope", scope, needed=scope, provided=",".join(self._slack.scopes))

    def __call__(self, method, args):
        handler = getattr(self, method.replace(".", "_"), None) if "." in method else None
        if handler is None:
            raise Refused("unknown_method", method)
        self._need_scope(SCOPES.get(method))
        return handler(args)

    def _channel(self, name, *, member=True, archived=None, scope=None):
        channel = self._space.channels.get(name)
        if channel is None or (channel.kind != "channel" and BOT not in channel.members):
            raise Refused("channel_not_found")
        self._need_scope(scope and f"{FAMILY[channel.kind]}:{scope}")
        if archived and channel.archived:
            raise Refused(archived)
        if member and BOT not in channel.members:
            raise Refused("not_in_channel")
        return channel

    def _message(self, channel, ts):
        if message := self._space.find(channel.id, ts):
            return message
        raise Refused("message_not_found")

    def _user(self, name):
        if name in self._space.users:
            return self._space.users[name]
        raise Refused("user_not_found")

    def _thread(self, channel, ts):
        """A reply to a deleted message succeeds, but outside any thread."""
        parent = self._space.messages.get((channel.id, ts))
        if ts and (parent is None or parent.only_for):
            raise Refused("thread_not_found")
        return parent.root if parent and not parent.deleted else None

    def api_test(self, args):
        return {}

    def auth_test(self, args):
        team = {"url": "https://home.slack.com/", "team": "Home", "team_id": TEAM, "is_enterprise_install": False}
        return {**team, "user": "footnote", "user_id": BOT, "bot_id": BOT_ID}

    def apps_connections_open(self, args):
        self._slack.delivery.tickets.add(ticket := uuid.uuid4().hex)
        return {"url": f"{self._slack.url.replace('http', 'ws', 1)}/link?ticket={ticket}"}

    def chat_postMessage(self, args):
        name = required(args, "channel")
        name = self._space.dm_with(name).id if name in self._space.users else name
        channel = self._channel(name, archived="is_archived")
        unfurls = flag(args, "unfurl_links", True) or flag(args, "unfurl_media", True)
        thread_ts = self._thread(channel, args.get("thread_ts"))
        message = self._space.post(channel.id, BOT, thread_ts=thread_ts, unfurls=unfurls, **content(args))
        self._slack.announce(message)
        return {"channel": channel.id, "ts": message.ts, "message": self._space.as_json(message)}

    def chat_postEphemeral(self, args):
        channel, user = self._channel(required(args, "channel"), archived="is_archived"), required(args, "user")
        if user not in channel.members:
            raise Refused("user_not_in_channel")
        thread_ts = self._thread(channel, args.get("thread_ts"))
        return {"message_ts": self._space.post(channel.id, BOT, thread_ts=thread_ts, only_for=user, **content(args)).ts}

    def chat_update(self, args):
        channel = self._channel(required(args, "channel"), archived="is_inactive")
        message = self._message(channel, required(args, "ts"))
        if message.user != BOT:
            raise Refused("cant_update_message")
        if len(args.get("text") or "") > 4000:
            raise Refused("msg_too_long", "an update's text holds 4,000 characters")
        new = content(args)
        if args.get("blocks") is None and not args.get("markdown_text"):
            del new["blocks"]  # The old blocks stay unless an empty list is sent.
        if (
            self._slack.faults.keeps_rich_text
            and has_rich_text(message.blocks)
            and not has_rich_text(new.get("blocks"))
        ):
            raise Refused("block_mismatch")
        self._slack.change(message, **{**new, "metadata": new["metadata"] or message.metadata})
        return {"channel": channel.id, "ts": message.ts, "text": message.text, "message": self._space.as_json(message)}

    def chat_delete(self, args):
        message = self._message(self._channel(required(args, "channel")), required(args, "ts"))
        if message.user != BOT:
            raise Refused("cant_delete_message")
        self._slack.delete(message)
        return {"channel": message.channel, "ts": message.ts}

    def chat_getPermalink(self, args):
        message = self._message(self._channel(required(args, "channel"), member=False), required(args, "message_ts"))
        thread = f"?thread_ts={message.thread_ts}&cid={message.channel}" if message.thread_ts else ""
        path = f"{message.channel}/p{message.ts.replace('.', '')}{thread}"
        return {"channel": message.channel, "permalink": f"https://home.slack.com/archives/{path}"}

    def reactions_add(self, args):
        message = self._message(self._channel(required(args, "channel")), required(args, "timestamp"))
        if required(args, "name") in message.reactions:
            raise Refused("already_reacted")
        message.reactions.add(args["name"])
        return {}

    def reactions_remove(self, args):
        message = self._message(self._channel(required(args, "channel")), required(args, "timestamp"))
        if required(args, "name") not in message.reactions:
            raise Refused("no_reaction")
        message.reactions.remove(args["name"])
        return {}

    def _page(self, args, messages, *, backwards=False):
        """A cursor names the message that the next page starts with, so it holds while others are posted."""
        if cursor := args.get("cursor"):
            if not (start := cursor.partition("next_ts:")[2]):
                raise Refused("invalid_cursor")
            messages = [m for m in messages if (m.ts <= start if backwards else m.ts >= start)]
        size = min(int(args.get("limit") or 100), self._slack.faults.largest_page)
        ordered, with_metadata = messages[::-1] if backwards else messages, flag(args, "include_all_metadata")
        page, rest = ordered[:size], ordered[size:]
        return {
            "messages": [self._space.as_json(message, with_metadata) for message in page],
            "has_more": bool(rest),
            "response_metadata": {"next_cursor": f"next_ts:{rest[0].ts}" if rest else ""},
        }

    def conversations_replies(self, args):
        """Oldest first, after the parent, which no range leaves out."""
        channel = self._channel(required(args, "channel"), scope="history")
        if (message := self._space.find(channel.id, required(args, "ts"))) is None:
            raise Refused("thread_not_found")
        return self._page(args, [message, *within(args, self._space.replies_to(message))])

    def conversations_history(self, args):
        """Newest first. The pages go back from `latest`, but forward from an `oldest` that is given alone."""
        messages = self._space.in_channel(self._channel(required(args, "channel"), scope="history").id)
        wanted = within(args, [message for message in messages if not message.thread_ts])
        forward = float(args.get("oldest") or 0) and not args.get("latest")
        page = self._page(args, wanted, backwards=not forward)
        return {**page, "messages": sorted(page["messages"], key=lambda message: message["ts"], reverse=True)}

    def _described(self, channel):
        kinds = {"is_channel": channel.kind != "im", "is_im": channel.kind == "im", "is_mpim": channel.kind == "mpim"}
        state = {"is_archived": channel.archived, "is_member": BOT in channel.members, "is_ext_shared": channel.shared}
        if channel.kind == "im":
            return {"id": channel.id, "user": min(channel.members - {BOT}), **kinds, **state}
        return {"id": channel.id, "name": channel.name, "is_private": channel.kind != "channel", **kinds, **state}

    def conversations_info(self, args):
        return {"channel": self._described(self._channel(required(args, "channel"), member=False, scope="read"))}

    def conversations_members(self, args):
        channel = self._channel(required(args, "channel"), member=False, scope="read")
        return paged(args, "members", sorted(channel.members))

    def conversations_open(self, args):
        users = required(args, "users")
        return {"channel": {"id": self._space.dm_with(self._user(users if isinstance(users, str) else users[0]).id).id}}

    def users_conversations(self, args):
        """Of another person's private conversations, only those that the bot is also in."""
        user = self._user(args.get("user") or BOT)
        kinds = [TYPES[name.strip()] for name in (args.get("types") or "public_channel").split(",")]
        for kind in kinds:
            self._need_scope(f"{FAMILY.get(kind, kind)}:read")
        channels = [
            self._described(channel)
            for channel in self._space.channels.values()
            if channel.kind in kinds
            and user.id in channel.members
            and (channel.kind == "channel" or BOT in channel.members)
            and not (channel.archived and flag(args, "exclude_archived"))
        ]
        return paged(args, "channels", channels)

    def users_info(self, args):
        user = self._user(required(args, "user"))
        locale = {"locale": user.locale} if str(args.get("include_locale")).lower() in ("1", "true") else {}
        return {"user": self._profile(user) | locale}

    def users_list(self, args):
        return paged(args, "members", [self._profile(u) for u in self._space.users.values() if not u.outsider])

    def _profile(self, user):
        body = {"id": user.id, "team_id": user.team, "name": user.name, "deleted": False, "is_bot": bool(user.bot_id)}
        body["profile"] = {"display_name": user.name, "real_name": user.name}
        if user.outsider:
            return {**body, "is_stranger": False}
        return {**body, "tz": user.tz, "is_admin": user.admin, "is_owner": False, "is_restricted": user.guest}

    def _view(self, args, kind):
        required(args, "view")
        check_view(view := structured(args, "view"), kind)
        return {"private_metadata": "", "callback_id": "", **view, "blocks": with_block_ids(view["blocks"])}

    def views_publish(self, args):
        user = self._user(required(args, "user_id")).id
        view = self._space.homes[user] = View(self._space.new_id("V"), user, self._view(args, "home"))
        return {"view": view.as_json()}

    def views_open(self, args):
        triggers, trigger_id = self._slack.triggers, required(args, "trigger_id")
        if triggers.get(trigger_id) is None:
            raise Refused("exchanged_trigger_id" if trigger_id in triggers else "invalid_trigger_id")
        user, issued = triggers[trigger_id]
        if time.monotonic() - issued > self._slack.trigger_seconds:
            raise Refused("expired_trigger_id")
        view = View(self._space.new_id("V"), user, self._view(args, "modal"))
        triggers[trigger_id], self._space.views[view.id] = None, view
        return {"view": view.as_json()}

    views_push = views_open

    def views_update(self, args):
        view = self._space.views.get(required(args, "view_id"))
        if view is None or not view.open:
            raise Refused("not_found")
        view.body = self._view(args, "modal")
        return {"view": view.as_json()}

    def files_info(self, args):
        if file := self._space.files.get(required(args, "file")):
            messages = [message for message in self._space.messages.values() if not message.deleted]
            places = {message.channel for message in messages if any(each is file for each in message.files)}
            seen = [channel for channel in map(self._space.channels.get, sorted(places)) if BOT in channel.members]
            shared = {
                f"{kind}s": [each.id for each in seen if each.kind == kind] for kind in ("channel", "group", "im")
            }
            return {"file": shared | file.as_json()}
        raise Refused("file_not_found")

    def files_getUploadURLExternal(self, args):
        name, size, file_id = required(args, "filename"), int(required(args, "length")), self._space.new_id("F")
        if size < 1:
            raise Refused("invalid_arguments", "length must be at least 1")
        if self._slack.faults.uploads_disabled:
            raise Refused("file_uploads_disabled")
        mimetype = mimetypes.guess_type(name)[0] or "text/plain"
        self._space.files[file_id] = File(file_id, name, None, mimetype, size, f"{self._slack.url}/files/{file_id}")
        return {"file_id": file_id, "upload_url": f"{self._slack.url}/upload/{file_id}"}

    def files_completeUploadExternal(self, args):
        required(args, "files")
        entries = structured(args, "files")
        files = [self._space.files.get(entry["id"]) for entry in entries]
        # A file can be completed once; its title marks that.
        if any(file is None or file.data is None or file.title for file in files):
            raise Refused("file_not_found")
        if name := args.get("channel_id") or args.get("channels"):
            channel = self._channel(name, archived="is_archived")
            if any(file.name.endswith(self._slack.faults.refused_extensions) for file in files):
                raise Refused("internal_error" if channel.shared else "file_type_not_allowed")
            thread_ts, text = self._thread(channel, args.get("thread_ts")), args.get("initial_comment") or ""
            shared = self._space.post(channel.id, BOT, text=text, files=files, thread_ts=thread_ts)
            self._slack.announce(shared)
        for file, entry in zip(files, entries, strict=True):
            file.title = entry.get("title") or file.name
        return {"files": [file.as_json() for file in files]}
