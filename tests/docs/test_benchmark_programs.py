"""The benchmarks are not run here, but must not be left behind by a renaming."""

import importlib
import pkgutil

import pytest

import benchmarks

# These need another environment: the first release, lightgbm and gpt-researcher.
ELSEWHERE = {"benchmarks.page_watches_stored", "benchmarks.pages_fit", "benchmarks.peer_worker"}


@pytest.mark.filterwarnings("ignore:SOCKS support")  # from the baseline, trafilatura
def test_every_benchmark_can_be_imported():
    names = {module.name for module in pkgutil.walk_packages(benchmarks.__path__, "benchmarks.")}
    assert names > ELSEWHERE and "benchmarks.parser_cases.questions" in names
    for name in sorted(names - ELSEWHERE):
        importlib.import_module(name)
