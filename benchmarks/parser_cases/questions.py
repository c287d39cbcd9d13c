"""What people type to Footnote."""

from agent.asking.arithmetic import asked_sum
from benchmarks.parser_cases import Case, repeated, runs

CASES = [
    Case("sum", asked_sum, 400, {"ordinary": repeated("12 plus ", "what is ", "1?"), **runs(".", "1", "(", after="x")}),
]
