import asyncio
import os
import re

import pytest

from agent.processes.pool import MAX_LONG, ProcessPool, WorkFailed

ENDLESS = (re.match, "(a+)+b", "a" * 60)
"""Holds the interpreter's lock for years."""


def is_running(process_id):
    try:
        os.kill(process_id, 0)
    except ProcessLookupError:
        return False
    return True


async def test_endless_work_is_ended_at_the_limit():
    processes = ProcessPool(seconds=0.2)
    process_id = await processes.run(os.getpid)
    with pytest.raises(TimeoutError):
        await processes.run(*ENDLESS)
    assert not is_running(process_id)


async def test_quick_work_passes_long_work_and_cancelling_ends_that():
    processes = ProcessPool()
    process_id = await processes.run(os.getpid)
    stuck = [asyncio.create_task(processes.run(*ENDLESS, is_long=True)) for _ in range(MAX_LONG + 1)]
    await asyncio.sleep(0)
    assert await processes.run(len, "four") == 4
    assert is_running(process_id) and not any(task.done() for task in stuck)
    for task in stuck:
        task.cancel()
    async with asyncio.timeout(30):
        while is_running(process_id):
            await asyncio.sleep(0.01)


async def test_work_that_proves_long_is_begun_again_and_finishes(tmp_path):
    starts = tmp_path / "starts"
    program = f"with open({str(starts)!r}, 'a') as file: file.write('x')\nwhile open({str(starts)!r}).read() == 'x': 0"
    await ProcessPool().run(exec, program, {})
    assert starts.read_text() == "xx"


async def test_failures_are_named_without_the_input_and_harm_no_later_call():
    processes = ProcessPool()
    with pytest.raises(WorkFailed, match=r"^ValueError at \S+$"):
        await processes.run(int, "secret")
    with pytest.raises(WorkFailed, match="status 7"):
        await processes.run(os._exit, 7)
    assert await processes.run(print, "noise") is None
    assert await processes.run(len, "four") == 4
