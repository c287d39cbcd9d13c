"""Messages as Slack delivers them. Ten times the usual size is Slack's limit of 40,000 characters."""

from collections.abc import Callable

from benchmarks.parser_cases import Case, Shape, repeated, runs
from bot.slack.events import Json
from bot.slack.parsing.channel_references import is_about_a_channel, without_channels
from bot.slack.parsing.markup import channels_in, mentions_others, plain_text
from bot.slack.parsing.message_content import content_of

TEXT = {"type": "mrkdwn", "text": "The bridge opened in 1998."}


def read_markup(markup: str) -> object:
    return plain_text(markup, "U1"), mentions_others(markup, "U1"), channels_in(markup)


def judge_channels(text: str) -> object:
    return is_about_a_channel(text, ["#channel"]), without_channels(text, ["#channel"])


def many(item: Json, message: Callable[[list[Json]], Json]) -> Shape:
    return lambda size: message([item] * (size // 20))


def nested(field: str) -> Shape:
    def make(size: int) -> Json:
        node: Json = TEXT
        for _ in range(size // 20):
            node = {"text": "A level.", field: [node]}
        return node

    return make


CASES = [
    Case(
        "slack markup",
        read_markup,
        4000,
        {
            "ordinary": repeated("<@U1> see *<https://a.example/{n}|this>* in <#C{n}|c{n}> &amp; tell me. "),
            "marks round a link": lambda size: "*" * (size // 2) + "<http://a.example>" + "*" * (size // 2),
            **runs("<", "<@U", "<a|", "<http://a.example>", " ", "\n", "&amp;"),
            **runs("A", "|", before="<@"),
            **runs(".", before="<http://a.example>", after="x"),
        },
    ),
    Case(
        "slack message",
        content_of,
        4000,
        {
            "sections": many({"type": "section", "text": TEXT}, lambda blocks: {"blocks": blocks}),
            "cells": many(TEXT, lambda cells: {"blocks": [{"type": "table", "rows": [cells, cells]}]}),
            "fields": many({"title": "a", "value": "b"}, lambda fields: {"attachments": [{"fields": fields}]}),
            "files": many({"name": "a.txt"}, lambda files: {"files": files}),
            "nested blocks": nested("blocks"),
            "nested attachments": nested("attachments"),
        },
    ),
    Case(
        "channel references",
        judge_channels,
        4000,
        {
            "ordinary": repeated("Someone in #channel asked when bridge {n} opened. "),
            **runs(
                "#", "#channel ", "for the ", "there ", "!", " ", "(", "asked ", before="so #channel. why ", after="x"
            ),
        },
    ),
]
