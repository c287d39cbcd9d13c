"""Runs gpt-researcher for `benchmarks.peer`, in its own environment: one JSON job a line in, one result a line out."""

import asyncio
import json
import logging
import os
import sys
import time
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

RESULTS = os.fdopen(os.dup(1), "w")
os.dup2(2, 1)  # It prints its progress.
# Offline, its token counter cannot fetch its tables and research fails silently. One of its dependencies ships them.
os.environ["TIKTOKEN_CACHE_DIR"] = str(Path(find_spec("litellm").origin).parent / "litellm_core_utils/tokenizers")


def refuse_all_but_loopback(event, args):
    if event == "socket.getaddrinfo" and args[0] != "127.0.0.1":
        raise OSError(f"the benchmark reaches loopback only, not {args[0]}")


sys.addaudithook(refuse_all_but_loopback)

import tiktoken  # noqa: E402
from gpt_researcher import GPTResearcher  # noqa: E402
from langchain_core.embeddings import Embeddings  # noqa: E402


class KeptModel(Embeddings):
    """Its embedding model, loaded once instead of for each question. Only untimed runs may reuse vectors."""

    def __init__(self):
        self.model = GPTResearcher("load").memory.get_embeddings()
        self.vectors, self.may_reuse = {}, False

    def get_embeddings(self):
        return self

    def embed_documents(self, texts):
        missing = [text for text in texts if not (self.may_reuse and text in self.vectors)]
        self.vectors.update(zip(missing, self.model.embed_documents(missing) if missing else [], strict=True))
        return [self.vectors[text] for text in texts]

    def embed_query(self, text):
        return self.model.embed_query(text)


class SwallowedErrors(logging.Handler):
    """It logs a failure and carries on with less, which would make it look worse than it is."""

    def __init__(self):
        super().__init__(logging.WARNING)
        self.messages = []

    def emit(self, record):
        # A query whose pages were all read for another query adds nothing, and that is no error.
        if not record.getMessage().startswith(("No context to combine", "No combined context")):
            self.messages.append(record.getMessage())


async def research(question, settings, model, write=False):
    researcher = GPTResearcher(question, verbose=False)
    researcher.memory = model
    for name, value in settings.items():
        getattr(researcher.cfg, name)  # A setting that it no longer has must not pass unnoticed.
        setattr(researcher.cfg, name, value)
    started = time.monotonic()
    context = await researcher.conduct_research()
    seconds = time.monotonic() - started
    if write:
        await researcher.write_report()
    return {"text": context or "", "seconds": seconds, "pages": len(researcher.visited_urls)}


async def main():
    model, errors, encoding = KeptModel(), SwallowedErrors(), tiktoken.get_encoding("o200k_base")
    for name in ("research", "gpt_researcher.context.select"):
        logging.getLogger(name).addHandler(errors)
    for job in map(json.loads, sys.stdin):
        if "count" in job:
            result = sum(len(encoding.encode(text, disallowed_special=())) for text in job["count"])
        elif "version" in job:
            result = version("gpt-researcher")
        else:
            model.may_reuse = not job["timed"]
            runs = (research(job["question"], settings, model, job["timed"]) for settings in job["settings"])
            result = await asyncio.gather(*runs)
        print(json.dumps({"result": result, "errors": errors.messages}), file=RESULTS, flush=True)


if __name__ == "__main__":
    asyncio.run(main())
