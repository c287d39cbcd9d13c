"""A condition in words."""

from agent.digests.figures.condition import Condition, Test
from agent.text.messages import translatable, translate

_PROMISES: dict[Test, str] = {
    "below": translatable("Alert if it falls below {value}."),
    "at most": translatable("Alert if it falls to {value} or less."),
    "above": translatable("Alert if it rises above {value}."),
    "at least": translatable("Alert if it rises to {value} or more."),
    "reaches": translatable("Alert if it reaches {value}."),
    "changes": translatable("Alert if it changes by {value} or more."),
    "falls": translatable("Alert if it falls by {value} or more."),
    "rises": translatable("Alert if it rises by {value} or more."),
}
_ANY_MOVE: dict[Test, str] = {
    "changes": translatable("Alert if it changes."),
    "falls": translatable("Alert if it falls."),
    "rises": translatable("Alert if it rises."),
}


def promise_of(condition: Condition) -> str:
    sentence = (_ANY_MOVE if condition.value is None else _PROMISES)[condition.test]
    return translate(sentence, value=condition.written)
