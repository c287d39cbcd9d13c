"""How each of our parsers grows: CPU time and peak memory on a usual input, and on ten times that.

    python -m benchmarks.parsers [NAME...]

NAME is a case or a module of `benchmarks/parser_cases`; with none, all are run. To add a parser, put a module with a
list named CASES in that package, whose docstring shows one. Fails if anything grows more than twelve times. Linux only.
"""

import argparse
import asyncio
import contextlib
import ctypes
import gc
import importlib
import inspect
import multiprocessing
import pkgutil
import re
import resource
import sys
import tracemalloc
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from benchmarks import parser_cases
from benchmarks.parser_cases import Case, Shape

SCALE, LIMIT = 10, 12
ROUNDS, MOST_ROUNDS = 2, 12
"""Noise only adds time, so the least of several rounds counts, and a shape that seems over gets more of them."""
ROUND_SECONDS = 0.01
CPU_LIMIT_SECONDS = 120
CACHED = type(lru_cache(len))
# A usual input that costs less than these is counted at these: a ratio of two specks says nothing.
LEAST_SECONDS, LEAST_BYTES, LEAST_NATIVE_BYTES = 0.0001, 64_000, 2_000_000


@dataclass(frozen=True)
class Growth:
    usual: float
    large: float
    least: float

    @property
    def ratio(self) -> float:
        return self.large / max(self.usual, self.least)


def cpu_seconds() -> float:
    """Not `time.process_time`, which moves only in steps of milliseconds once a limit on CPU time is set."""
    used = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in used)


def seconds_each(work: Callable[[], None], times: int) -> float:
    started = cpu_seconds()
    for _ in range(times):
        work()
    return (cpu_seconds() - started) / times


def time_growth(usual: Callable[[], None], large: Callable[[], None]) -> Growth:
    best_usual, best_large = float("inf"), seconds_each(large, 1)
    times = max(1, min(100, int(ROUND_SECONDS / max(best_large, 1e-6))))
    started = cpu_seconds()
    for done in range(1, MOST_ROUNDS + 1):
        # Both sizes work equally long, so that a busy neighbour costs them alike.
        best_usual = min(best_usual, seconds_each(usual, times * SCALE))
        best_large = min(best_large, seconds_each(large, times))
        growth = Growth(best_usual, best_large, LEAST_SECONDS)
        settled = growth.ratio <= LIMIT or growth.ratio > 3 * LIMIT
        if (done >= ROUNDS and settled) or cpu_seconds() - started > CPU_LIMIT_SECONDS / 4:
            break
    return growth


def heap_peak(work: Callable[[], None]) -> int:
    gc.collect()
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def process_peak(work: Callable[[], None]) -> int:
    def status(name: str) -> int:
        return 1024 * int(re.findall(rf"{name}:\s*(\d+)", Path("/proc/self/status").read_text())[0])

    gc.collect()
    # Memory that was freed earlier would be used again, unseen: it is taken up, or else given back.
    ballast = [bytes(size % 2000 if size % 10 == 1 else size % 400) for size in range(60_000)]
    ctypes.CDLL(None).malloc_trim(0)
    Path("/proc/self/clear_refs").write_text("5")  # forgets the peak so far
    before = status("VmRSS")
    work()
    peak = status("VmHWM") - before
    del ballast
    return peak


def result_caches() -> list[Any]:
    """Ours of limited size. They would hold all of a usual input's earlier results, but not a large one's."""
    modules = [module for name, module in sys.modules.items() if name.startswith(("agent.", "bot.", "storage."))]
    values = [value for module in modules for value in vars(module).values() if isinstance(value, CACHED)]
    return [value for value in dict.fromkeys(values) if value.cache_info().maxsize]


def measure(case: Case, shape: Shape, results: Connection) -> None:
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_LIMIT_SECONDS, CPU_LIMIT_SECONDS))
    loop, caches = asyncio.new_event_loop(), result_caches()

    def parsing(size: int) -> Callable[[], None]:
        given = shape(size)

        def work() -> None:
            for cache in caches:
                cache.cache_clear()
            with contextlib.suppress(*case.refusals):
                if inspect.isawaitable(result := case.parse(given)):
                    loop.run_until_complete(result)

        return work

    usual, large = parsing(case.usual), parsing(case.usual * SCALE)
    usual()  # imports, and patterns compiled at first use
    gc.freeze()  # the libraries' own objects are no part of the work
    peak, least = (process_peak, LEAST_NATIVE_BYTES) if case.native else (heap_peak, LEAST_BYTES)
    memory = Growth(peak(usual), peak(large), least)
    results.send((time_growth(usual, large), memory))


def measure_apart(case: Case, shape: Shape) -> tuple[Growth, Growth] | None:
    """In a process of its own, which the system ends if the parser never does. None if it was ended, or failed."""
    receiver, sender = multiprocessing.Pipe(duplex=False)
    process = multiprocessing.get_context("fork").Process(target=measure, args=(case, shape, sender))
    process.start()
    process.join()
    return receiver.recv() if receiver.poll() else None


def find_cases(names: list[str]) -> Iterator[Case]:
    modules = [module.name for module in pkgutil.iter_modules(parser_cases.__path__)]
    for module in names if names and set(names) <= set(modules) else modules:
        for case in importlib.import_module(f"{parser_cases.__name__}.{module}").CASES:
            if not names or module in names or case.name in names:
                yield case


def report(case: Case, shape_name: str) -> bool:
    """Prints one line, and says whether the shape is within the limit."""
    label = f"{case.name:<24} {shape_name[:44]:<44}"
    if (measured := measure_apart(case, case.shapes[shape_name])) is None:
        print(f"{label} FAILED, or used over {CPU_LIMIT_SECONDS} s", flush=True)
        return False
    cpu, memory = measured
    within = max(cpu.ratio, memory.ratio) <= LIMIT
    print(
        f"{label} {cpu.usual * 1e3:8.2f} -> {cpu.large * 1e3:8.2f} ms {cpu.ratio:5.1f}x"
        f" {memory.usual / 1e6:7.2f} -> {memory.large / 1e6:7.2f} MB {memory.ratio:5.1f}x{'' if within else '  OVER'}",
        flush=True,
    )
    return within


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="NAME")
    names = parser.parse_args().names
    cases = list(find_cases(names))
    known = {case.name for case in cases} | {module.name for module in pkgutil.iter_modules(parser_cases.__path__)}
    if unknown := set(names) - known:
        parser.error(f"no case or module is named {', '.join(sorted(unknown))}")
    results = [report(case, shape_name) for case in cases for shape_name in case.shapes]
    print(f"{sum(results)} of {len(results)} shapes of {len(cases)} parsers grow at most {LIMIT} times")
    sys.exit(not all(results))


if __name__ == "__main__":
    main()
