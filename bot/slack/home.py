"""The Home tab. It is built for one person, from what that person may see now."""

from bot.presentation.text import one_line
from bot.service import Service
from bot.slack import blocks
from bot.slack.blocks import Block, Inline
from bot.slack.limits import OPEN_CHOSEN
from bot.slack.usage import admin_view, figures, month_start, question_line
from bot.team.access import Sight, is_direct, sight_of
from bot.team.lookup import attempt
from bot.team.people import person
from bot.watches.home import home_blocks
from storage import Run
from storage.ledger import Spent

RECENT = 5
_OUTCOMES = {"not_found": "Nothing found", "disputed": "Sources disagree", "failed": "Not finished"}


async def publish_home(service: Service, user: str) -> None:
    who, sight = await person(service, user), await sight_of(service, user)
    runs, searches, cost = await service.runs.usage_of(user, month_start(service))
    body = [
        *_how_to_start(),
        blocks.header("Your recent questions"),
        await _recent(service, user, sight),
        blocks.context(f"Your usage this month: {figures(Spent(runs=runs, searches=searches, cost_usd=cost))}"),
        *await home_blocks(service, user),
        blocks.header("Settings"),
        blocks.section(
            "Limits, usual depth, sites and standing context are set for each channel.",
            accessory={
                "type": "conversations_select",
                "action_id": OPEN_CHOSEN,
                "placeholder": blocks.plain("Choose a channel", 150),
                "filter": {"include": ["public", "private"]},
            },
        ),
    ]
    if who.is_admin:
        body += [blocks.header("For admins"), *await admin_view(service, sight)]
    await attempt(service.slack.views_publish(user_id=user, view={"type": "home", "blocks": body}))


def _how_to_start() -> list[Block]:
    ways = [
        "In a channel: `/invite @Footnote`, then `@Footnote your question`",
        "In private: write to me in the *Messages* tab",
        "To fact-check a message: pick *Fact-check this* from its ⋮ menu",
        "For everything else: `/footnote help`",
    ]
    title = "Ask me a question. I search the web and answer with quotes that you can check."
    return [blocks.header("Get started"), blocks.bullets([blocks.markup(way) for way in ways], title=title)]


async def _recent(service: Service, user: str, sight: Sight) -> Block:
    lines: list[list[Inline]] = []
    for run in await service.runs.recent(user, limit=4 * RECENT):
        channel = run.question.channel
        if len(lines) < RECENT and (is_direct(channel) or await sight.sees(channel)):
            lines.append([*question_line(service, run.question), "\n", _outcome(run)])
    return blocks.bullets(lines) if lines else blocks.paragraph("None yet.")


def _outcome(run: Run) -> str:
    if run.report is None:
        return "Under way" if run.status == "running" else "Waiting"
    return _OUTCOMES.get(run.report.status) or one_line(run.report.short_answer or run.report.answer, 100)
