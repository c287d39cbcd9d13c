"""Who the bot is in Slack."""

from dataclasses import dataclass

from bot.slack.events import Json
from storage import Question


@dataclass(frozen=True)
class Identity:
    user_id: str = ""
    bot_id: str = ""
    team_id: str = ""
    enterprise_id: str | None = None
    url: str = ""
    """The workspace's address, ending in a slash."""

    def wrote(self, message: Json) -> bool:
        return message.get("user") == self.user_id or (bool(self.bot_id) and message.get("bot_id") == self.bot_id)

    def link_to_question(self, question: Question) -> str:
        """One that a click or a watch asked has no message of its own, so its thread stands for it."""
        is_message = question.ts.replace(".", "", 1).isdigit()
        return self.link(question.channel, question.ts if is_message else question.thread_ts, question.thread_ts)

    def link(self, channel: str, ts: str, thread_ts: str | None = None) -> str:
        in_thread = f"?thread_ts={thread_ts}&cid={channel}" if thread_ts not in (None, ts) else ""
        return f"{self.url}archives/{channel}/p{ts.replace('.', '')}{in_thread}"
