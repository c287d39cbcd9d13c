"""What people do in the stand-in. Every action returns at once; its events are delivered in the background."""

import copy
import functools
import mimetypes
import time
import uuid

from standins.slack_delivery import ItemSummary
from standins.slack_limits import Refused, check_view, walk
from standins.slack_methods import FAMILY, with_block_ids
from standins.slack_server import ResponseUrl
from standins.slack_text import as_sent, escape, read
from standins.slack_workspace import APP, ASKER, BOT, GENERAL, TEAM, File, Message


def locked(method):
    @functools.wraps(method)
    def guarded(self, *args, **kwargs):
        with self.lock:
            return method(self, *args, **kwargs)

    return guarded


class People:
    """The part of StandinSlack that acts."""

    @locked
    def say(self, text, *, user=ASKER, channel=GENERAL, thread=None, files=None, subtype=None, extra=None):
        """`thread` is any message of the thread to reply in; `files` maps names to bytes; `extra` is raw JSON."""
        channel = thread.channel if thread else channel
        self.workspace.channels[channel].members.add(user)
        attached = [self.add_file(name, data) for name, data in (files or {}).items()]
        fields = {"text": self._typed(text), "files": attached, "subtype": "file_share" if files else subtype}
        message = self.workspace.post(channel, user, thread_ts=thread and thread.root, extra=extra or {}, **fields)
        self.announce(message)
        return message

    @locked
    def add_file(self, name, data, mimetype=None, **extra):
        """A file that is in no message yet."""
        file_id, mimetype = self.workspace.new_id("F"), mimetype or mimetypes.guess_type(name)[0] or "text/plain"
        file = File(file_id, name, data, mimetype, len(data), f"{self.url}/files/{file_id}", extra=extra)
        return self.workspace.files.setdefault(file_id, file)

    def mention(self, text, **where):
        return self.say(f"<@{BOT}> {text}".strip(), **where)

    @locked
    def dm(self, text, *, user=ASKER, **rest):
        return self.say(text, user=user, channel=self.workspace.dm_with(user).id, **rest)

    @locked
    def edit(self, message, text):
        """`text` is the whole new text, so it needs "@Footnote" again to stay a mention."""
        self.change(message, text=self._typed(text), edited=self.workspace.new_ts())
        self._announce_mention(message)

    @locked
    def delete(self, message):
        if self.workspace.replies_to(message):
            self.change(message, text="This message was deleted.", blocks=[], files=[], subtype="tombstone")
            return
        before, message.deleted = self.workspace.as_json(message), True
        self._announce_hidden(message, subtype="message_deleted", deleted_ts=message.ts, previous_message=before)

    @locked
    def slash(self, text, *, user=ASKER, channel=GENERAL, command="/footnote"):
        """The reply, however it is sent, is among `messages(channel)`."""
        target, where = ResponseUrl(channel, user), self.workspace.channels[channel]
        payload = {
            "command": command,
            "text": as_sent(text) if self.escapes_commands else escape(text),
            "team_id": TEAM,
            "api_app_id": APP,
            "user_id": user,
            "user_name": self.workspace.users[user].name,
            "channel_id": channel,
            "channel_name": self._channel_name(where),
            "is_enterprise_install": "false",
            "trigger_id": self._trigger(user),
            "response_url": self._response_url(target),
        }

        def show(response):
            if response.get("text") or response.get("blocks"):
                self.server.show_response(target, response)

        return self.delivery.send(ItemSummary("slash_commands", payload, self._noting_mistakes(show)))

    @locked
    def click(self, surface, what, *, user=None, value=None):
        """Use a control of a message or view: a button by label or action id, a menu's option by label or value,
        a picker of channels, people or dates by action id and the `value` to pick."""
        is_message = isinstance(surface, Message)
        user = user or (surface.only_for or ASKER if is_message else surface.user)
        payload = self._interaction("block_actions", user) | {"actions": [self._action(surface, what, value)]}
        if not is_message:
            payload |= {"view": surface.as_json(), "container": {"type": "view", "view_id": surface.id}}
            return self.delivery.send(ItemSummary("interactive", payload))
        container = {"type": "message", "message_ts": surface.ts, "channel_id": surface.channel}
        container |= {"thread_ts": surface.thread_ts} if surface.thread_ts else {}
        payload |= self._about(surface, user) | {"container": {**container, "is_ephemeral": bool(surface.only_for)}}
        if surface.only_for:
            del payload["message"]
        return self.delivery.send(ItemSummary("interactive", payload))

    @locked
    def shortcut(self, message, callback_id, *, user=ASKER):
        assert self.shortcuts is None or callback_id in self.shortcuts, f"no shortcut {callback_id!r} in the manifest"
        payload = self._interaction("message_action", user) | self._about(message, user)
        payload |= {"callback_id": callback_id, "message_ts": message.ts}
        return self.delivery.send(ItemSummary("interactive", payload))

    @locked
    def open_home(self, user=ASKER):
        """Forgets the Home tab shown before, so that `wait_for(lambda: slack.home(user))` gives the new one."""
        self.workspace.homes.pop(user, None)
        return self.emit(type="app_home_opened", user=user, channel=self.workspace.dm_with(user).id, tab="home")

    @locked
    def submit(self, view, values=None):
        """`values` go by block id, action id or label; other inputs keep what they show. See `view.errors`, `.open`."""
        given, state = dict(values or {}), {}
        for block in (block for block in view.blocks if block["type"] == "input"):
            field = block["element"]
            names = [
                name for name in (block["block_id"], field.get("action_id"), read(block["label"])) if name in given
            ]
            entry = _entered(field, given.pop(names[0])) if names else _initial(field)
            assert block.get("optional") or any(entry.values()), f"Slack would insist on {read(block['label'])!r}"
            state[block["block_id"]] = {field.get("action_id", "auto"): {"type": field["type"], **entry}}
        assert not given, f"the view has no input {list(given)}:\n{view.readable}"

        def apply(response):
            action, view.errors = response.get("response_action"), response.get("errors", {})
            if not view.errors.keys() <= state.keys():
                raise Refused("invalid_arguments", f"errors for unknown inputs {list(view.errors)}")
            if action in ("update", "push"):
                check_view(response["view"], "modal")
                view.body = {**response["view"], "blocks": with_block_ids(response["view"]["blocks"])}
            view.open = action in ("errors", "update", "push")

        payload = self._interaction("view_submission", view.user)
        payload |= {"view": {**view.as_json(), "state": {"values": state}}, "response_urls": []}
        return self.delivery.send(ItemSummary("interactive", payload, self._noting_mistakes(apply)))

    @locked
    def emit(self, subscription=None, **event):
        """Send any event, if the app subscribes to it."""
        if self.events is not None and (subscription or event["type"]) not in self.events:
            return None
        channel = self.workspace.channels.get(event.get("channel"))
        payload = {
            "type": "event_callback",
            "team_id": TEAM,
            "api_app_id": APP,
            "event": copy.deepcopy({"event_ts": event.get("ts") or self.workspace.new_ts(), **event}),
            "event_id": self.workspace.new_id("Ev"),
            "event_time": int(time.time()),
            "authorizations": [{"team_id": TEAM, "user_id": BOT, "is_bot": True, "is_enterprise_install": False}],
            "is_ext_shared_channel": bool(channel and channel.shared),
        }
        return self.delivery.send(ItemSummary("events_api", payload))

    def announce(self, message):
        """The bot hears its own messages too. A mention is told twice, in either order."""
        steps = [self._announce_mention, lambda message: self._message_event(message, self.workspace.as_json(message))]
        for step in steps if len(self.workspace.messages) % 2 else reversed(steps):
            step(message)

    def change(self, message, **fields):
        before = self.workspace.as_json(message)
        message.earlier.append(message.readable)
        vars(message).update(fields)
        after = self.workspace.as_json(message)
        self._announce_hidden(message, subtype="message_changed", message=after, previous_message=before)

    def _announce_mention(self, message):
        channel = self.workspace.channels[message.channel]
        heard = channel.kind not in ("im", "mpim") and BOT in channel.members and not message.only_for
        if heard and f"<@{BOT}>" in message.text:
            event = {key: value for key, value in self.workspace.as_json(message).items() if key != "subtype"}
            message.envelopes += filter(None, [self.emit(**{**event, "type": "app_mention", "channel": channel.id})])

    def _announce_hidden(self, about, **event):
        self._message_event(about, {"type": "message", "hidden": True, "ts": self.workspace.new_ts(), **event})

    def _message_event(self, message, event):
        channel = self.workspace.channels[message.channel]
        if BOT in channel.members and not message.only_for:
            sent = self.emit(f"message.{FAMILY[channel.kind]}", **event, channel=channel.id, channel_type=channel.kind)
            message.envelopes += filter(None, [sent])

    def _typed(self, text):
        return as_sent(text.replace("@Footnote", f"<@{BOT}>"))

    def _trigger(self, user):
        self.triggers[trigger_id := f"{self.workspace.new_ts()}.{uuid.uuid4().hex}"] = user, time.monotonic()
        return trigger_id

    def _response_url(self, target):
        self.response_urls[key := uuid.uuid4().hex] = target
        return f"{self.url}/respond/{key}"

    def _interaction(self, kind, user):
        person = self.workspace.users[user]
        who = {
            "team": {"id": TEAM, "domain": "home"},
            "user": {"id": user, "name": person.name, "team_id": person.team},
        }
        return {
            "type": kind,
            "api_app_id": APP,
            **who,
            "trigger_id": self._trigger(user),
            "action_ts": f"{time.time()}",
        }

    def _channel_name(self, channel):
        return {"channel": channel.name, "group": "privategroup", "im": "directmessage"}.get(channel.kind, channel.name)

    def _about(self, message, user):
        return {
            "channel": {"id": message.channel, "name": self._channel_name(self.workspace.channels[message.channel])},
            "message": self.workspace.as_json(message),
            "response_url": self._response_url(ResponseUrl(message.channel, user, message)),
        }

    def _action(self, surface, what, value):
        for block in surface.blocks:
            for node in (node for node in walk(block) if "action_id" in node):
                action = {"action_id": node["action_id"], "block_id": block["block_id"], "type": node["type"]}
                action["action_ts"] = self.workspace.new_ts()
                if node["type"] == "button" and what in (node["action_id"], read(node["text"]), node.get("value")):
                    return action | {key: node[key] for key in ("text", "value") if key in node}
                if value is not None and what == node["action_id"]:
                    return action | _entered(node, value)
                if option := _option(node, what):
                    return action | {"selected_option": option}
        raise AssertionError(f"nothing called {what!r} to click in:\n{surface.readable}")

    def _noting_mistakes(self, handle):
        def guarded(response):
            try:
                handle(response)
            except Refused as refusal:
                self.mistakes.append(f"acknowledgement: {refusal}")

        return guarded


def _option(node, what):
    options = node.get("options", [])
    return next((o for o in options if what in (read(o["text"]), o["value"], o["value"].partition(":")[0])), None)


def _state_key(field):
    kind = field["type"]
    if "options" in field:
        return "options" if kind in ("checkboxes", "multi_static_select") else "option"
    if kind.endswith("_select"):
        noun = kind.removeprefix("multi_").removesuffix("_select")
        return noun if kind.startswith("multi_") else noun.removesuffix("s")
    return kind.removesuffix("picker") if kind.endswith("picker") else "value"


def _initial(field):
    key = _state_key(field)
    return {key if key == "value" else f"selected_{key}": field.get(f"initial_{key}") or None}


def _entered(field, value):
    key = _state_key(field)
    if key in ("option", "options"):
        chosen = [_option(field, what) for what in (value if key == "options" else [value])]
        assert all(chosen), f"{value!r} is not among {read(field)}"
        return {f"selected_{key}": chosen if key == "options" else chosen[0]}
    return {"value": str(value) or None} if key == "value" else {f"selected_{key}": value}
