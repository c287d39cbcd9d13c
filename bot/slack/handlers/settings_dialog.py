"""The dialog of a channel's settings: its fields, and what somebody changed in them."""

import json

from agent.text.messages import current_language, translatable, translate
from bot.policy.changes import (
    MAX_CONTEXT,
    SWITCH,
    Setting,
    allowed_range,
    display,
    if_deep,
    offered,
)
from bot.policy.channels import ChannelPolicy, ceilings
from bot.policy.options import PolicyOptions
from bot.slack import blocks
from bot.slack.blocks import Block, Inline
from bot.slack.blocks.inline import MENTION, with_mention
from bot.slack.events import Json
from bot.slack.workspace.channels import is_direct

DIALOG = "settings_dialog"
_DEPTHS = {"quick": translatable("Quick"), "standard": translatable("Standard"), "deep": translatable("Deep")}
HINTS = {
    "depth": translatable("Quick is fastest; deep gives a report in sections."),
    "prefer": translatable("Read first, such as gov.uk, who.int."),
    "block": translatable("Never read or cited."),
    "only": translatable("Nothing else is searched, read or cited, but for attachments. Leave it empty for any site."),
    "context": translatable("What I should always know here, such as “we sell payroll software in Germany”."),
    "library": translatable(
        "Members' questions here also search the team's files. Everyone here, guests too, can read what I quote from "
        "them."
    ),
}


def view_of(options: PolicyOptions, channel: str, policy: ChannelPolicy, is_admin: bool, from_home: bool) -> Json:
    where: Inline = translate("this conversation") if is_direct(channel) else blocks.channel(channel)
    rule = "" if is_admin else " " + translate("You can lower a limit; only an admin can raise one.")
    return {
        "type": "modal",
        "callback_id": DIALOG,
        "private_metadata": json.dumps(
            {"channel": channel, "is_admin": is_admin, "from_home": from_home, "language": current_language()}
        ),
        "title": blocks.plain(translate("Channel settings"), 24),
        "submit": blocks.plain(translate("Save"), 24),
        "blocks": [
            blocks.section(*with_mention(translate("For everyone in {place}.", place=MENTION) + rule, where)),
            *(_field(options, setting, policy) for setting in offered(options)),
        ],
    }


def notice(text: str) -> Json:
    return {"type": "modal", "title": blocks.plain(translate("Channel settings"), 24), "blocks": [blocks.section(text)]}


def changed_fields(view: Json) -> dict[str, str]:
    shown = {block["block_id"]: _initial(block["element"]) for block in view["blocks"] if block["type"] == "input"}
    typed = {}
    for name, fields in view["state"]["values"].items():
        value = (fields[name].get("selected_option") or fields[name]).get("value") or ""
        # An untouched field must not undo what somebody else changed while the dialog was open.
        if value != shown[name]:
            typed[name] = value
    return typed


def _field(options: PolicyOptions, setting: Setting, policy: ChannelPolicy) -> Block:
    value, is_number = getattr(policy, setting.field), setting.field in ceilings(options)
    element: Json = {"type": "plain_text_input", "action_id": setting.name}
    if setting.kind == "depth":
        depths = {name: {"text": blocks.plain(translate(label), 75), "value": name} for name, label in _DEPTHS.items()}
        element |= {"type": "static_select", "options": list(depths.values()), "initial_option": depths[value]}
    elif setting.kind == "switch":
        states = {on: {"text": blocks.plain(translate(word), 75), "value": word} for on, word in SWITCH.items()}
        element |= {"type": "static_select", "options": list(states.values()), "initial_option": states[value]}
    elif value or is_number:
        element["initial_value"] = display(setting, value)
    if setting.kind == "text":
        element |= {"multiline": True, "max_length": MAX_CONTEXT}
    hint = (
        translate("Allowed: {span}.", span=allowed_range(setting, options))
        if is_number
        else translate(HINTS[setting.name])
    )
    if (deep := if_deep(setting, policy)) != value:
        hint += " " + translate("Deep research has {value}, unless you change this.", value=display(setting, deep))
    return {
        "type": "input",
        "block_id": setting.name,
        "optional": setting.kind in ("domains", "text"),
        "label": blocks.plain(translate(setting.label), 100),
        "hint": blocks.plain(hint, 150),
        "element": element,
    }


def _initial(element: Json) -> str:
    return (element.get("initial_option") or {}).get("value") or element.get("initial_value") or ""
