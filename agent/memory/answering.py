"""The way in for a channel that has a memory."""

import asyncio

from agent.host import Host
from agent.memory.recall import recall
from agent.memory.repeats import with_earlier_answer
from agent.memory.source import Memory
from agent.report import Report
from agent.request import MAX_QUESTION, Request
from agent.researcher import Researcher
from agent.text.asker_language import asker_language
from agent.text.messages import in_language


async def answer_with_memory(
    researcher: Researcher, request: Request, memory: Memory, host: Host, may_send_files: bool = True
) -> Report:
    """A recall, if the request's intent is one. Otherwise research, which then points to an earlier answer."""
    is_recall = request.task == "question" and request.intent is not None and request.intent.kind == "recall"
    if is_recall and len(request.question) <= MAX_QUESTION:
        with in_language(request.language or await asyncio.to_thread(asker_language, request.question)):
            return await recall(researcher, request, memory, host, may_send_files)
    report = await researcher.research(request, host)
    with in_language(report.language):
        return await with_earlier_answer(report, researcher, request, memory, host)
