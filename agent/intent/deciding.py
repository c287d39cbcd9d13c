"""The one place that decides what a message asks for."""

import asyncio

import structlog

from agent.intent.local import marked_intent, read_locally
from agent.intent.model import read_with_model
from agent.intent.situation import Situation
from agent.intent.syntax import split_depth
from agent.llm.chat import Chat, ModelError
from agent.llm.metering import Meter
from agent.request import Intent

MOST_SECONDS = 10

log = structlog.get_logger()


async def decide(text: str, situation: Situation, chat: Chat | None, meter: Meter) -> Intent:
    """Talk that was not addressed to Footnote never reaches a language model."""
    if chat and situation.addressed and not (marked_intent(text) or split_depth(text)[0]):
        try:
            async with asyncio.timeout(MOST_SECONDS):
                return await read_with_model(text, situation, chat, meter)
        except (ModelError, TimeoutError) as error:
            log.warning("intent_read_locally", cause=str(error) or "the model was too slow")
    return read_locally(text, situation)
