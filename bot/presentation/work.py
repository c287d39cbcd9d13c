"""The work of a run in words: its phase, its plan, and what it has taken."""

from agent.host import Progress, StepRecord
from agent.report import Usage
from agent.text.messages import translatable, translate, translate_count
from bot.presentation.text import one_line

PHASES = {
    "planning": translatable("Planning"),
    "searching": translatable("Searching"),
    "reading": translatable("Reading"),
    "thinking": translatable("Weighing the evidence"),
    "checking": translatable("Checking the answer against its quotes"),
    "auditing": translatable("Checking the claims against their sources"),
}


def plan_lines(progress: Progress) -> list[str]:
    """Numbered, so that the asker can name a part. Finished ones are ticked."""
    done = progress.parts_done or []
    return [f"{number}. {'✓ ' * (part in done)}{one_line(part)}" for number, part in enumerate(progress.plan, 1)]


def effort(usage: Usage) -> str:
    parts = [searches_made(usage.searches)] if usage.searches else []
    parts += [pages_read(usage.pages), duration(usage.seconds)]
    if usage.cost_usd:
        parts.append(money(usage.cost_usd))
    return " · ".join(parts)


def step_effort(step: StepRecord) -> str:
    return duration(step.seconds) + (f" · {money(step.cost_usd)}" if step.cost_usd else "")


def searches_made(count: int) -> str:
    return translate_count(count, "{count:,} search", "{count:,} searches")


def pages_read(count: int) -> str:
    return translate_count(count, "{count:,} page read", "{count:,} pages read")


def claims_checked(done: int, total: int) -> str:
    return translate_count(
        total, "Checked {done:,} of {count:,} claim", "Checked {done:,} of {count:,} claims", done=done
    )


def duration(seconds: float) -> str:
    if seconds < 10:
        return translate("{seconds:.1f} s", seconds=seconds)
    return (
        translate("{seconds:.0f} s", seconds=seconds)
        if seconds < 120
        else translate("{minutes:.0f} min", minutes=seconds / 60)
    )


def money(usd: float) -> str:
    return f"${usd:,.2f}" if usd >= 0.01 else translate("under $0.01")
