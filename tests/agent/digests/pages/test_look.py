from agent.digests.pages.look import look_at
from agent.digests.pages.snapshot import Snapshot
from agent.reading.joining import include
from tests.agent.digests.pages.reading import card, in_words, markup, paragraphs, read, table


def visit(number, price="$20"):
    city = ["Rome", "Oslo", "Lima", "Bern"][number]
    rates = table("Item|Price|Load", f"Saw|{price}|0.{number}7", "Awl|$4|idle")
    return read(
        markup(f"<h2>Seen in {city}</h2>" + paragraphs(f"Fly to {city} with us", "We post on Mondays.") + rates)
    )


def test_what_rotates_is_no_change_and_hides_none():
    stored = Snapshot.model_validate_json(look_at(visit(1), None, visit(0)).snapshot.model_dump_json())
    assert look_at(visit(3), stored, visit(2)).changes == []
    page = visit(3, "$25")
    assert in_words(look_at(page, stored, visit(2, "$25")).changes, page) == ["Saw, Price: $20 to $25"]


def test_a_frame_that_could_not_be_read_was_not_removed():
    whole, partial = (read(markup(card("Team", "$20 a month"))) for _ in range(2))
    include(whole, read("The pool opens at 6:45.", "a.txt"), "http://frame.example/")
    partial.labels.append("a frame from frame.example was not read: timed out")
    stored = look_at(whole, None).snapshot
    look = look_at(partial, stored)
    assert (look.changes, look.snapshot) == ([], stored) and "frame.example was not read" in look.note
    assert look_at(whole, look_at(partial, None).snapshot).changes == []
