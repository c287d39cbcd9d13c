import asyncio
import json
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from bot.engine.checkpoints import checkpoint_file
from bot.engine.durable import Workflows
from storage import Database


async def test_a_replay_with_latencies_reversed_gives_each_branch_its_own_result(tmp_path):
    database, fetched, results = Database(None, tmp_path), [], asyncio.Queue()

    async def execute(delays, interrupt):
        def fetch(url):
            async def branch():
                await asyncio.sleep(delays[url])
                fetched.append(url)
                return json.dumps(f"text of {url}")

            return branch

        async def workflow(argument, steps):
            results.put_nowait(await steps.run("read", [fetch(url) for url in argument[:3]]))
            results.put_nowait(await steps.run("read", [fetch(url) for url in argument[3:]]))

        workflows = Workflows(database, "local")
        workflows.register("read", workflow)
        workflows.launch()
        try:
            await workflows.start("read", "only", "abcdef")
            return await asyncio.wait_for(interrupt(), 90)
        finally:
            await workflows.suspend()
            workflows.close()
            # DBOS has shut the loop's thread pool down.
            asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor())

    async def once_f_is_saved():
        first = await results.get()
        with closing(sqlite3.connect(checkpoint_file(database.path), timeout=60)) as saved:
            while not saved.execute("SELECT 1 FROM operation_outputs WHERE output LIKE '%text of f%'").fetchone():
                await asyncio.sleep(0.02)
        return first

    async def at_the_end():
        return await results.get() + await results.get()

    before = await execute({"a": 0.2, "b": 0.1, "c": 0, "d": 900, "e": 900, "f": 0}, once_f_is_saved)
    after = await execute({"a": 0, "b": 0.1, "c": 0.2, "d": 0, "e": 0.1, "f": 0.2}, at_the_end)
    assert after == [f'"text of {url}"' for url in "abcdef"]
    assert before == after[:3]
    assert sorted(fetched) == list("abcdef")
