"""Tells the admins, once a month each, when most and when all of the monthly budget is spent."""

from datetime import timedelta

import structlog

from bot.service import Service
from bot.slack.blocks import render_notice
from bot.team.people import named_admins, slack_admins
from storage.ledger import month_of

log = structlog.get_logger()

WARN_AT = 0.8
# A call is refused when its greatest possible cost does not fit, so the last cents are never spent.
SPENT_AT = 0.99


async def warn_admins(service: Service) -> None:
    cap, now = service.settings.monthly_budget, service.clock()
    month = month_of(now)
    spent = (await service.ledger.spent(None, month)).cost_usd
    if cap <= 0 or spent < round(cap * WARN_AT, 6):
        return
    level = "spent" if spent >= cap * SPENT_AT else "most"
    key = f"budget-warning:{month}:{cap}:{level}"
    if await service.receipts.count(key, now - timedelta(days=32)):
        return
    renewal = (month + timedelta(days=32)).replace(day=1)
    opening = (
        "This month's budget is spent" if level == "spent" else f"Over {WARN_AT:.0%} of this month's budget is spent"
    )
    message = render_notice(
        f"⚠️ *{opening}:* ${spent:,.2f} of ${cap:,.2f}.\n"
        f"{'Until' if level == 'spent' else 'If it runs out before'} {renewal.day} {renewal:%B}, simple questions and "
        "digests go on without the paid model, and harder questions can wait.\n"
        "Say `admin` to see where the money went. Whoever runs Footnote can raise `FOOTNOTE_MONTHLY_BUDGET`."
    )
    listed = await slack_admins(service)
    admins = named_admins(service) | (listed or set())
    log.warning("monthly_budget", spent_usd=spent, cap_usd=cap, admins_told=len(admins))
    async with service.database.write():
        for admin in sorted(admins):
            await service.outbox.post(f"{key}:{admin}", admin, message)
        if listed is not None:
            await service.receipts.first_time(key, now, asker=key)
