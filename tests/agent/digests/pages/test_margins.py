from agent.digests.pages.look import look_at
from agent.digests.pages.snapshot import Snapshot, snapshot_of
from agent.document import LeftOut, Page
from agent.reading.joining import include
from tests.agent.digests.pages.reading import in_words, markup, paragraphs, read, told

PROSE = [
    f"The {name} is forged by hand in our own workshop, and is guaranteed against breakage for ten years."
    for name in ("chisel", "hammer", "adze", "drawknife")
]
OFFER = "Join our letter to hear of new tools first, and of the days on which the forge is open to visitors."
BODY = paragraphs(*PROSE)


def page(*lines, **details):
    return Page(url="http://a.example", text="\n".join(lines), **details)


def changes(before, after):
    before = before if isinstance(before, Snapshot) else snapshot_of(before, [])
    return [(one.old, one.new) for one in look_at(after, before).changes]


def test_text_that_only_crosses_the_edge_of_the_main_text_is_no_change():
    inside, outside = (f"{BODY}<{tag}><h2>Our letter</h2><p>{OFFER}</p></{tag}>" for tag in ("div", "nav"))
    assert OFFER in read(markup(inside)).text and OFFER not in read(markup(outside)).text
    assert told(inside, outside) == told(outside, inside) == []
    assert len(told(inside, outside.replace("ten years", "two years", 1))) == 1


def test_text_that_is_hidden_has_been_removed():
    before, after = (read(markup(f"{BODY}<p {mark}>{OFFER}</p>")) for mark in ("", "hidden"))
    (said,) = in_words(look_at(after, snapshot_of(before, [])).changes, after)
    assert said.startswith("Removed “Join our letter")


def test_a_value_in_the_margin_does_not_hide_a_change():
    def shop(own, other):
        margin = [LeftOut(999, text) for text in ("You may also like", "Mallet", other, "Contact")]
        return page("Chisel", own, PROSE[0], left_out=margin)

    assert changes(shop("In stock", "Sold out"), shop("Sold out", "In stock")) == [("In stock", "Sold out")]


def test_an_item_that_the_menu_also_has_can_be_removed():
    menu = [LeftOut(0, "Audit log"), LeftOut(0, "Contact")]
    assert changes(page(PROSE[0], "Audit log", left_out=menu), page(PROSE[0], left_out=menu)) == [("Audit log", "")]


def test_what_a_frame_leaves_out_stays_in_its_place():
    whole = page("One", "Two", left_out=[LeftOut(0, "Menu"), LeftOut(8, "Footer")])
    include(whole, page("Framed", left_out=[LeftOut(0, "Its menu")]), "http://b.example", at=4)
    assert whole.left_out == [LeftOut(0, "Menu"), LeftOut(4, "Its menu"), LeftOut(15, "Footer")]


def test_after_an_upgrade_a_stored_line_is_removed_only_if_it_is_nowhere_on_the_page():
    now = page(*PROSE[1:], left_out=[LeftOut(999, OFFER, hidden=True)], kind="product")
    assert changes(Snapshot(lines=[*PROSE, OFFER]), now) == [(PROSE[0], "")]


def test_after_an_upgrade_a_borderline_paragraph_is_not_new_and_hides_none_that_is():
    now = page(PROSE[0], OFFER, *PROSE[1:], borderline=[OFFER])
    assert changes(Snapshot(lines=[*PROSE[:2], PROSE[3]]), now) == [("", PROSE[2])]


def test_after_an_upgrade_a_chinese_paragraph_can_be_removed():
    lines = ["本店的凿子全部由手工锻造。", "所有工具均可免费退换。", "欢迎各位顾客前来参观我们的作坊。"]
    assert changes(Snapshot(lines=lines), page(lines[0], lines[2])) == [(lines[1], "")]
