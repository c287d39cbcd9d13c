"""The `limits` command and the settings dialog: two ways to the same checks and the same record."""

import json
from collections.abc import Mapping

from bot.service import Service
from bot.slack import blocks
from bot.slack.blocks import Block, Inline, Message
from bot.slack.events import Clicked, Origin, Said, SettingsSaved
from bot.slack.replying import reply, whisper
from bot.team.access import is_open, sight_of
from bot.team.changes import MAX_CONTEXT, SETTINGS, Setting, allowed_range, review, show
from bot.team.lookup import Json, attempt
from bot.team.people import person
from bot.team.policy import ChannelPolicy, ceilings, channel_policy
from bot.team.rights import GUESTS_CHANGE_NOTHING, Rights, rights_of
from storage.channels import Change, ChannelStore

OPEN_HERE = "settings_open"
OPEN_CHOSEN = "settings_choose"
DIALOG = "settings_dialog"

_NOT_FOR_GUESTS = GUESTS_CHANGE_NOTHING.format(what="a channel's settings")
_HINTS = {
    "depth": "Quick is fastest; deep gives a report in sections.",
    "prefer": "Read first, such as gov.uk, who.int.",
    "block": "Never read or cited.",
    "context": "What I should always know here, such as “we sell payroll software in Germany”.",
}


async def limits_message(service: Service, rights: Rights) -> Message:
    policy = await channel_policy(service, rights.channel)
    lines: list[list[Inline]] = [
        [blocks.code(setting.name), f" {setting.label}: ", blocks.bold(show(setting, getattr(policy, setting.field)))]
        for setting in SETTINGS
        if setting.name != "context" or rights.changes_settings
    ]
    listed = blocks.bullets(lines, title=blocks.bold("Limits and settings here"))
    if not rights.changes_settings:
        return blocks.message([listed])
    body = [
        listed,
        *_unused_context(policy, rights),
        blocks.context(*blocks.markup("Change them with `limits searches=3 steps=6`. Only admins can raise a limit.")),
    ]
    return blocks.message(body, footer=[blocks.controls(blocks.button("Change…", OPEN_HERE, rights.channel))])


async def change_limits(service: Service, origin: Origin, typed: Mapping[str, str]) -> Message:
    """All of the changes are made, or none. Returns what to tell the person."""
    rights = await rights_of(service, origin.user, origin.channel)
    if not rights.changes_settings:
        return blocks.render_notice(_NOT_FOR_GUESTS)
    store, channel = ChannelStore(service.database), origin.channel
    async with service.database.write(f"settings:{channel}"):
        before = await channel_policy(service, channel)
        result = review(typed, before, service.settings, rights.is_admin)
        if result.problems:
            return blocks.render_notice(["\n".join(["Nothing was changed:", *list(result.problems.values())[:10]])])
        await store.change(channel, result.changes, [])
        after = await channel_policy(service, channel)
        record = [
            Change(
                channel=channel,
                user_id=origin.user,
                name=setting.label,
                old=show(setting, getattr(before, setting.field)),
                new=show(setting, getattr(after, setting.field)),
                at=service.clock(),
            )
            for setting in SETTINGS
            if setting.field in result.changes
        ]
        await store.change(channel, {}, record)
    if not record:
        return blocks.render_notice("Those are already the settings here.")
    lines: list[list[Inline]] = [[f"{c.name}: ", blocks.bold(c.new), f" (was {c.old})"] for c in record]
    saved = blocks.bullets(lines, title="Saved. From the next question on:")
    return blocks.message([saved, *_unused_context(after, rights)])


def _unused_context(policy: ChannelPolicy, rights: Rights) -> list[Block]:
    if not policy.context or rights.uses_standing_context:
        return []
    return [blocks.context("The standing context is not used here, as people of another organisation read my answers.")]


async def show_changes(service: Service, said: Said) -> None:
    if not (await rights_of(service, said.user, said.channel)).changes_settings:
        await whisper(service, said, "The record of changes is for full members of the workspace.")
        return
    changes = await ChannelStore(service.database).changes(said.channel)
    if not changes:
        await reply(service, said, "Nobody has changed the settings here.")
        return
    # In private, since naming people in a channel would notify them.
    lines = [change_line(change) for change in changes]
    await whisper(service, said, blocks.message([blocks.bullets(lines, title=blocks.bold("Latest changes here"))]))


def change_line(change: Change) -> list[Inline]:
    old, new = (value if len(value) <= 80 else value[:80] + "…" for value in (change.old, change.new))
    return [f"{change.name}: {old} → {new}, by ", blocks.user(change.user_id), f" on {change.at.day} {change.at:%b %Y}"]


async def open_dialog(service: Service, click: Clicked) -> None:
    channel = click.channel or click.value
    if not is_open(service.settings, channel):
        view = _notice("I am not switched on for that channel.")
    elif not click.channel and not await _may_open(service, click.user, channel):
        view = _notice("You can see the settings of channels that you are in. A private one must have me in it too.")
    elif not (await rights_of(service, click.user, channel)).changes_settings:
        view = _notice(_NOT_FOR_GUESTS)
    else:
        policy, who = await channel_policy(service, channel), await person(service, click.user)
        view = _dialog(service, channel, policy, who.is_admin, from_home=not click.channel)
    if await attempt(service.slack.views_open(trigger_id=click.trigger_id, view=view)) is None:
        await whisper(service, click, "Slack did not open the dialog. Please try again, or use `limits`.")


async def _may_open(service: Service, user: str, channel: str) -> bool:
    """Members may. So may an admin, or anyone when Slack names no memberships, if the channel is open to them."""
    sight = await sight_of(service, user)
    lenient = not sight.member_of or (await person(service, user)).is_admin
    return channel in sight.member_of or (lenient and await sight.sees(channel))


async def read_dialog(service: Service, origin: Origin, view: Json) -> SettingsSaved | dict[str, str]:
    """What the person changed, or the errors to show in the dialog. Slack waits on this, so it makes no call."""
    opened = json.loads(view["private_metadata"])
    shown = {block["block_id"]: _initial(block["element"]) for block in view["blocks"] if block["type"] == "input"}
    typed = {}
    for name, fields in view["state"]["values"].items():
        value = (fields[name].get("selected_option") or fields[name]).get("value") or ""
        # An untouched field must not undo what somebody else changed while the dialog was open.
        if value != shown[name]:
            typed[name] = value
    policy = await channel_policy(service, opened["channel"])
    problems = review(typed, policy, service.settings, opened["is_admin"]).problems
    return problems or SettingsSaved(**origin.model_dump() | opened, typed=typed)


async def on_saved(service: Service, saved: SettingsSaved) -> None:
    if not saved.typed:
        return
    outcome = await change_limits(service, saved, saved.typed)
    if saved.from_home:
        # They are not looking at the channel, and the bot may not be in it.
        about = blocks.paragraph("Settings of ", blocks.channel(saved.channel))
        await service.outbox.post(f"reply:{saved.key}", saved.user, blocks.message([about, *outcome.blocks]))
    else:
        await whisper(service, saved, outcome)


def _initial(element: Json) -> str:
    return (element.get("initial_option") or {}).get("value") or element.get("initial_value") or ""


def _notice(text: str) -> Json:
    return {"type": "modal", "title": blocks.plain("Channel settings", 24), "blocks": [blocks.section(text)]}


def _dialog(service: Service, channel: str, policy: ChannelPolicy, is_admin: bool, from_home: bool) -> Json:
    where: Inline = "this conversation" if channel.startswith("D") else blocks.channel(channel)
    rule = "" if is_admin else " You can lower a limit; only an admin can raise one."
    return {
        "type": "modal",
        "callback_id": DIALOG,
        "private_metadata": json.dumps({"channel": channel, "is_admin": is_admin, "from_home": from_home}),
        "title": blocks.plain("Channel settings", 24),
        "submit": blocks.plain("Save", 24),
        "blocks": [
            blocks.section("For everyone in ", where, f".{rule}"),
            *(_field(service, setting, policy) for setting in SETTINGS),
        ],
    }


def _field(service: Service, setting: Setting, policy: ChannelPolicy) -> Block:
    value, is_number = getattr(policy, setting.field), setting.field in ceilings(service.settings)
    element: Json = {"type": "plain_text_input", "action_id": setting.name}
    if setting.kind == "depth":
        options = {
            name: {"text": blocks.plain(name.title(), 75), "value": name} for name in ("quick", "standard", "deep")
        }
        element |= {"type": "static_select", "options": list(options.values()), "initial_option": options[value]}
    elif value or is_number:
        element["initial_value"] = show(setting, value)
    if setting.kind == "text":
        element |= {"multiline": True, "max_length": MAX_CONTEXT}
    hint = f"Allowed: {allowed_range(setting, service.settings)}." if is_number else _HINTS[setting.name]
    return {
        "type": "input",
        "block_id": setting.name,
        "optional": setting.kind in ("domains", "text"),
        "label": blocks.plain(setting.label, 100),
        "hint": blocks.plain(hint, 150),
        "element": element,
    }
