"""The `limits` command and the settings dialog: two ways to the same checks and the same record."""

import json
from collections.abc import Mapping
from dataclasses import dataclass

from agent.sources.filters import common_sites
from agent.text import on_site
from agent.text.messages import in_language, translatable, translate, translate_date, translate_stored
from bot.policy.changes import (
    SETTINGS,
    Setting,
    check_changes,
    display,
    if_deep,
    offered,
)
from bot.policy.channels import ChannelPolicy, Policies
from bot.slack import blocks
from bot.slack.blocks import Block, Inline, Message
from bot.slack.blocks.inline import MENTION, with_mention
from bot.slack.events import Clicked, Interaction, Json, Said, SettingsSaved
from bot.slack.handlers import settings_dialog
from bot.slack.outbox.outbox import Outbox
from bot.slack.outbox.short_replies import reply, reply_privately, reply_to_members
from bot.slack.workspace.api import reply_or_none
from bot.slack.workspace.rights import Rights
from bot.slack.workspace.workspace import Workspace
from storage import ChannelStore, Database, SettingChange

OPEN_HERE, OPEN_CHOSEN = "settings_open", "settings_choose"

_NOT_FOR_GUESTS = translatable("Guests cannot change a channel's settings. A full member of the workspace can.")


@dataclass(frozen=True)
class ChannelSettings:
    ACTIONS = (OPEN_HERE, OPEN_CHOSEN)

    database: Database
    policies: Policies
    workspace: Workspace
    outbox: Outbox

    async def on_limits(self, said: Said, typed: Mapping[str, str]) -> None:
        rights = await self.workspace.rights(said.user, said.channel)
        message = await (self._change(rights, typed) if typed else self._overview(rights))
        await reply_to_members(self.outbox, self.workspace, said, message)

    async def _overview(self, rights: Rights) -> Message:
        policy = await self.policies.of(rights.channel)
        lines: list[list[Inline]] = [
            [
                blocks.code(setting.name),
                f" {translate(setting.label)}: ",
                blocks.bold(translate_stored(_shown(setting, policy))),
            ]
            for setting in offered(self.policies.options)
            if setting.name != "context" or rights.may_change_settings
        ]
        listed = blocks.bullets(lines, title=blocks.bold(translate("Limits and settings here")))
        if not rights.may_change_settings:
            return blocks.message([listed])
        hint = blocks.markup(translate("Change them with `limits searches=3 steps=6`. Only admins can raise a limit."))
        body = [
            listed,
            *_unused_sites(policy),
            *_unused_context(policy, rights),
            *_library_note(policy, rights),
            blocks.context(*hint),
        ]
        return blocks.message(
            body, footer=[blocks.controls(blocks.button(translate("Change…"), OPEN_HERE, rights.channel))]
        )

    async def _change(self, rights: Rights, typed: Mapping[str, str]) -> Message:
        """All of the changes are made, or none. Returns what to tell the person."""
        if not rights.may_change_settings:
            return blocks.render_notice(translate(_NOT_FOR_GUESTS))
        store, channel = ChannelStore(self.database), rights.channel
        async with self.database.write(f"settings:{channel}"):
            before = await self.policies.of(channel)
            result = check_changes(typed, before, self.policies.options, rights.is_admin)
            if result.problems:
                return blocks.render_notice(
                    ["\n".join([translate("Nothing was changed:"), *list(result.problems.values())[:10]])]
                )
            await store.change(channel, result.changes, [])
            after = await self.policies.of(channel)
            record = [
                SettingChange(
                    channel=channel,
                    user_id=rights.user,
                    name=setting.label,
                    old=_shown(setting, before),
                    new=_shown(setting, after),
                    at=self.database.clock(),
                )
                for setting in SETTINGS
                if _shown(setting, before) != _shown(setting, after)
            ]
            await store.change(channel, {}, record)
        if not record:
            return blocks.render_notice(translate("Those are already the settings here."))
        lines: list[list[Inline]] = [
            [
                f"{translate(c.name)}: ",
                blocks.bold(translate_stored(c.new)),
                " " + translate("(was {old})", old=translate_stored(c.old)),
            ]
            for c in record
        ]
        saved = blocks.bullets(lines, title=translate("Saved. From the next question on:"))
        opened = [] if before.library else _library_note(after, rights)
        return blocks.message([saved, *_unused_sites(after), *_unused_context(after, rights), *opened])

    async def on_changes(self, said: Said) -> None:
        if not (await self.workspace.rights(said.user, said.channel)).may_change_settings:
            await reply_privately(
                self.outbox, said, translate("The record of changes is for full members of the workspace.")
            )
            return
        changes = await ChannelStore(self.database).changes(said.channel)
        if not changes:
            await reply(self.outbox, said, translate("Nobody has changed the settings here."))
            return
        # In private, since naming people in a channel would notify them.
        lines = [change_line(change) for change in changes]
        await reply_privately(
            self.outbox,
            said,
            blocks.message([blocks.bullets(lines, title=blocks.bold(translate("Latest changes here")))]),
        )

    async def on_click(self, click: Clicked) -> None:
        channel = click.channel or click.value
        if not await self.workspace.is_open(channel):
            view = settings_dialog.notice(translate("I am not switched on for that channel."))
        elif not click.channel and not await self._may_open(click.user, channel):
            view = settings_dialog.notice(
                translate("You can see the settings of channels that you are in. A private one must have me in it too.")
            )
        elif not (await self.workspace.rights(click.user, channel)).may_change_settings:
            view = settings_dialog.notice(translate(_NOT_FOR_GUESTS))
        else:
            policy, who = await self.policies.of(channel), await self.workspace.person(click.user)
            view = settings_dialog.view_of(
                self.policies.options, channel, policy, who.is_admin, from_home=not click.channel
            )
        if await reply_or_none(self.workspace.client.views_open(trigger_id=click.trigger_id, view=view)) is None:
            await reply_privately(
                self.outbox, click, translate("Slack did not open the dialog. Please try again, or use `limits`.")
            )

    async def _may_open(self, user: str, channel: str) -> bool:
        """Members may. So may an admin, or anyone when Slack names no memberships, if the channel is open to them."""
        member_of, who = await self.workspace.memberships(user), await self.workspace.person(user)
        is_lenient = (not member_of or who.is_admin) and not who.is_guest
        return channel in member_of or (is_lenient and not await self.workspace.is_private(channel))

    async def read_dialog(self, event: Interaction, view: Json) -> SettingsSaved | dict[str, str]:
        """What the person changed, or the errors to show in the dialog. Slack waits on this, so it makes no call."""
        opened = json.loads(view["private_metadata"])
        typed = settings_dialog.changed_fields(view)
        policy = await self.policies.of(opened["channel"])
        with in_language(opened.get("language", "en")):
            problems = check_changes(typed, policy, self.policies.options, opened["is_admin"]).problems
        return problems or SettingsSaved(**event.model_dump() | opened, typed=typed)

    async def on_saved(self, saved: SettingsSaved) -> None:
        if not saved.typed:
            return
        outcome = await self._change(await self.workspace.rights(saved.user, saved.channel), saved.typed)
        if saved.from_home:
            # They are not looking at the channel, and the bot may not be in it.
            about = blocks.paragraph(
                *with_mention(translate("Settings of {channel}", channel=MENTION), blocks.channel(saved.channel))
            )
            await self.outbox.post(f"reply:{saved.key}", saved.user, blocks.message([about, *outcome.blocks]))
        else:
            await reply_privately(self.outbox, saved, outcome)


def _shown(setting: Setting, policy: ChannelPolicy) -> str:
    """In English, as the record of changes keeps it."""
    usual, deep = display(setting, getattr(policy, setting.field)), display(setting, if_deep(setting, policy))
    return usual if deep == usual else translatable("{usual}, or {deep} if deep").format(usual=usual, deep=deep)


def _unused_sites(policy: ChannelPolicy) -> list[Block]:
    """Where one list overrules another."""
    only, notes = policy.only_domains, []
    if blocked := [site for site in only if any(on_site(site, other) for other in policy.blocked_domains)]:
        notes.append(translate("Blocked, and so still not used: {sites}.", sites=", ".join(blocked)))
    if only and (outside := [site for site in policy.preferred_domains if not common_sites([site], only)]):
        notes.append(translate("Preferred, but not on the list, and so not used: {sites}.", sites=", ".join(outside)))
    return [blocks.context(note) for note in notes]


def _unused_context(policy: ChannelPolicy, rights: Rights) -> list[Block]:
    if not policy.context or rights.uses_standing_context:
        return []
    return [
        blocks.context(
            translate("The standing context is not used here, as people of another organisation read my answers.")
        )
    ]


def _library_note(policy: ChannelPolicy, rights: Rights) -> list[Block]:
    if not policy.library:
        return []
    if rights.outsiders_read:
        return [
            blocks.context(
                translate("The library is not used here, as people of another organisation read my answers.")
            )
        ]
    return [blocks.context(translate(settings_dialog.HINTS["library"]))]


def change_line(change: SettingChange) -> list[Inline]:
    old, new = (value if len(value) <= 80 else value[:80] + "…" for value in (change.old, change.new))
    day = translate_date(change.at.date(), f"{change.at.day} {change.at:%b %Y}", "yMMMd")
    by = translate("by {person} on {day}", person=MENTION, day=day)
    return [
        f"{translate_stored(change.name)}: {translate_stored(old)} → {translate_stored(new)}, ",
        *with_mention(by, blocks.user(change.user_id)),
    ]
