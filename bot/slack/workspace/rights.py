"""The one policy on who may see and change what. docs/guide/rights.md gives it as a table."""

from dataclasses import dataclass

from bot.slack.workspace.channels import is_direct

GUESTS_CHANGE_NOTHING = "Guests cannot change {what}. A full member of the workspace can."


@dataclass(frozen=True)
class Rights:
    """One person's, in one conversation. When Slack does not say who or where, nobody gains a right."""

    user: str
    channel: str
    is_admin: bool
    is_member: bool
    """A full member: neither a guest nor from another organisation."""
    outsiders_read: bool

    @property
    def reads_internal_pages(self) -> bool:
        return self.is_member and not self.outsiders_read

    @property
    def uses_standing_context(self) -> bool:
        """A model would repeat it on request, to whoever reads the answer."""
        return self.changes_settings and not self.outsiders_read

    @property
    def sees_workspace_spend(self) -> bool:
        return self.is_member

    @property
    def changes_settings(self) -> bool:
        """And sees the standing context, and who changed what. To loosen a limit also takes an admin."""
        return self.is_member or is_direct(self.channel)

    def changes(self, owner: str) -> bool:
        """Run, pause, resume or move a watch; forget a thread with the owner's questions in it."""
        return self.is_member or self.user == owner

    def ends(self, owner: str) -> bool:
        """Stop a run, or delete a watch."""
        return self.is_admin or self.user == owner
