"""What the rest of the bot calls when somebody speaks about watches."""

from bot.watches.wording import is_about_watches

__all__ = ["is_about_watches"]
