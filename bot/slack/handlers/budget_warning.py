"""Tells the admins, once a month each, when most and when all of the monthly budget is spent."""

from dataclasses import dataclass
from datetime import date, timedelta

import structlog

from agent.text.messages import in_language, translate, translate_date
from bot.slack.blocks import Message, render_notice
from bot.slack.outbox.outbox import Outbox
from bot.slack.workspace.workspace import Workspace
from storage import Database, Ledger, Receipts, month_of

log = structlog.get_logger()

WARN_AT = 0.8
# A call is refused when its greatest possible cost does not fit, so the last cents are never spent.
SPENT_AT = 0.99


@dataclass
class BudgetWarning:
    database: Database
    workspace: Workspace
    outbox: Outbox
    _spent_before: float = 0.0

    async def check(self) -> None:
        receipts = Receipts(self.database)
        cap, now = self.workspace.options.monthly_budget, self.database.clock()
        month = month_of(now)
        # The total includes the most that calls under way can cost, so a level counts only when seen twice running.
        spent_now = (await Ledger(self.database).spent(None, month)).cost_usd
        spent, self._spent_before = min(spent_now, self._spent_before), spent_now
        if cap <= 0 or spent < round(cap * WARN_AT, 6):
            return
        is_spent = spent >= cap * SPENT_AT
        key = f"budget-warning:{month}:{cap}:{'spent' if is_spent else 'most'}"
        if await receipts.count(key, timedelta(days=32)):
            return
        # If Slack does not list its admins, it is asked again in an hour.
        tried = f"{key}:tried"
        if await receipts.count(tried, timedelta(hours=1)):
            return
        listed = await self.workspace.slack_admins()
        admins = set(self.workspace.options.admins) | (listed or set())
        log.warning("monthly_budget", spent_usd=spent, cap_usd=cap, admins_told=len(admins))
        languages = {admin: (await self.workspace.person(admin)).language for admin in sorted(admins)}
        async with self.database.write():
            for admin, language in languages.items():
                with in_language(language):
                    await self.outbox.post(f"{key}:{admin}", admin, _warning(spent, cap, month, is_spent))
            await receipts.first_time(f"{key}:{now}", tried if listed is None else key)


def _warning(spent: float, cap: float, month: date, is_spent: bool) -> Message:
    renewal = (month + timedelta(days=32)).replace(day=1)
    day = translate_date(renewal, f"{renewal.day} {renewal:%B}", "MMMMd")
    if is_spent:
        opening = translate("*This month's budget is spent:* ${spent:,.2f} of ${cap:,.2f}.", spent=spent, cap=cap)
        outlook = translate(
            "Until {day}, simple questions and digests go on without the paid model, and harder questions can wait.",
            day=day,
        )
    else:
        opening = translate(
            "*{share:.0%} of this month's budget is spent:* ${spent:,.2f} of ${cap:,.2f}.",
            share=spent / cap,
            spent=spent,
            cap=cap,
        )
        outlook = translate(
            "If it runs out before {day}, simple questions and digests go on without the paid model, and harder "
            "questions can wait.",
            day=day,
        )
    advice = translate(
        "Say `admin` to see where the money went. Whoever runs Footnote can raise `FOOTNOTE_MONTHLY_BUDGET`."
    )
    return render_notice(f"⚠️ {opening}\n{outlook}\n{advice}")
