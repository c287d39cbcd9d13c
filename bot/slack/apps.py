"""Messages that an app posted: a person's are taken, a bot's get one reply, and no two bots talk for ever."""

from datetime import timedelta

from bot.service import Identity, Service
from bot.slack.events import Said
from bot.slack.replying import reply
from bot.team.lookup import Json, remembered
from storage.threads import ThreadStore

# An app can post as a person too, so those messages are also counted. Silence is what ends a loop.
PERSON_A_THREAD, PERSON_A_CHANNEL = 5, 20
BOT_A_THREAD, BOT_A_CHANNEL = 1, 5
PERIOD = timedelta(days=1)

ONLY_PEOPLE = (
    "I take questions only from people, since limits and rights go by who is asking, and this came from an app or "
    "a workflow. Mention me here with the question and I'll research it."
)
TOO_MANY = (
    f"I take {PERSON_A_THREAD} messages a day in a thread, and {PERSON_A_CHANNEL} in a channel, that are sent through "
    "an app, so that two bots cannot answer each other for ever. Write to me in Slack itself to go on."
)


def app_of(message: Json) -> str:
    """The app or workflow that posted the message, if one did."""
    slackbot = "USLACKBOT" if message.get("user") == "USLACKBOT" else ""
    return message.get("bot_id") or message.get("workflow_id") or slackbot


def is_ours(message: Json, me: Identity) -> bool:
    return message.get("user") == me.user_id or (bool(me.bot_id) and message.get("bot_id") == me.bot_id)


async def is_person(service: Service, user: str) -> bool:
    """Only if Slack says so."""
    if user in ("", "USLACKBOT"):
        return False
    described = await remembered(service, f"user:{user}", lambda: service.slack.users_info(user=user))
    return described is not None and not described["user"].get("is_bot")


async def admit(service: Service, said: Said) -> bool:
    """Whether a message that came through an app is taken as a person's. If not, it has had any reply that is due."""
    thread_ts = said.thread_ts or ""
    if not await is_person(service, said.user):
        is_reacting = said.in_thread and await service.runs.thread(said.channel, thread_ts, limit=1)
        if not is_reacting and await _excess(service, said, BOT_A_THREAD, BOT_A_CHANNEL) <= 0:
            await reply(service, said, ONLY_PEOPLE)
        return False
    excess = await _excess(service, said, PERSON_A_THREAD, PERSON_A_CHANNEL)
    if excess == 1:
        await reply(service, said, TOO_MANY)
    elif excess <= 0 and not said.in_thread:
        await ThreadStore(service.database).follow(said.channel, thread_ts, said.user, service.clock())
    return excess <= 0


async def _excess(service: Service, said: Said, a_thread: int, a_channel: int) -> int:
    """Counts the message, once however often it is handled. Positive when it is past a limit."""
    now, sender = service.clock(), f"app:{said.app}:{said.user}:{said.channel}"
    excesses = []
    async with service.database.write():
        for counter, limit in ((f"{sender}:{said.thread_ts}", a_thread), (sender, a_channel)):
            await service.receipts.first_time(f"{counter}:{said.key}", now, counter)
            excesses.append(await service.receipts.count(counter, now - PERIOD) - limit)
    return max(excesses)
