from html import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from standins.text_files import parts, read

FIRMWARE = ["# firmware", "stable | version=3.8.1", "beta | version=3.9.0"]


@pytest.mark.parametrize(
    ("xml", "expected"),
    [
        ('<r><firmware version="3.8.1" channel="stable"/><firmware channel="beta" version="3.9.0"/></r>', FIRMWARE),
        (
            '<r xmlns="urn:a"><firmware channel="stable"><version>3.8.1</version></firmware><!-- x -->'
            '<firmware><field name="channel">beta</field><version>3.9.0</version></firmware></r>',
            FIRMWARE,
        ),
        (
            '<r by="Ann"><fee unit="EUR">40</fee><pier><m>12</m></pier></r>',
            ["by | Ann", "fee | 40", "fee.unit | EUR", "pier.m | 12"],
        ),
        ('<plans><plan name="Team" fee="4"/></plans>', ["# plan", "Team | fee=4"]),
        (
            '<r><rate code="USD">1.10</rate><rate code="GBP">0.85</rate></r>',
            ["# rate", "USD | value=1.10", "GBP | value=0.85"],
        ),
        ("<r><a>One <b>two</b> R&D&nbsp;&eacute;</a></r>", ["a | One two R&D é"]),
        ("<r><a>Pier<m>1</m><n>2</n></a></r>", ["a | Pier", "a.m | 1", "a.n | 2"]),
    ],
)
def test_data(xml, expected):
    assert parts(read(xml, "a.xml")) == expected


def test_entities_are_never_expanded(tmp_path):
    (secret := tmp_path / "secret").write_text("hidden")
    doctype = f'<!DOCTYPE r [<!ENTITY a "long"><!ENTITY b SYSTEM "{secret.as_uri()}">]>'
    assert parts(read(f'<?xml version="1.0"?>{doctype}<r x="&a;"><y>&a;&b;</y></r>', "a")) == ["x | &a;", "y | &a;&b;"]


def test_jats():
    page = read(
        """<article><front><journal-meta><journal-title>Tides</journal-title></journal-meta><article-meta>
        <article-id pub-id-type="doi">10.1/x</article-id><title-group><article-title>Gates</article-title></title-group>
        <contrib><name><surname>Varga</surname><given-names>Ines</given-names></name></contrib>
        <pub-date><day>5</day><month>3</month><year>2024</year></pub-date></article-meta></front>
        <body><sec><title>Method</title><p>We moved 10<sup>6</sup> <italic>tons</italic>:<list list-type="order">
        <list-item><p>Sand</p></list-item><list-item><p>Clay</p></list-item></list></p></sec></body></article>""",
        "a.xml",
    )
    assert parts(page)[-4:] == ["## Method", "We moved 10⁶ tons:", "- 1. Sand", "- 2. Clay"]
    assert (page.title, page.authors, str(page.published)) == ("Gates", ["Ines Varga"], "2024-03-05")
    assert (page.declared.doi, page.declared.journal) == ("10.1/x", "Tides")


def test_docbook():
    page = read(
        """<book xmlns="http://docbook.org/ns/docbook"><title>Guide</title><chapter><title>Fees</title>
        <para>Run <command>fee</command>.</para><screen>fee -a</screen><table><title>By berth</title><tgroup>
        <thead><row><entry>Berth</entry><entry>Season</entry><entry>Fee</entry></row></thead><tbody>
        <row><entry morerows="1">North</entry><entry>Summer</entry><entry>40</entry></row>
        <row><entry>Winter</entry><entry>20</entry></row></tbody></tgroup></table></chapter></book>""",
        "a.xml",
    )
    assert parts(page)[:5] == ["# Guide", "## Fees", "Run fee.", "` fee -a", "By berth"]
    assert [cell.value for row in page.tables[0].rows(page.text) for cell in row.headers + row.cells][3:] == [
        "North",
        "Winter",
        "20",
    ]


@pytest.mark.parametrize(
    "xml",
    [
        "<a>" * 300 + "R&amp;D" + "</a>" * 300 + "<b v='1'>ends</b>",
        "<a>R&D</b><b v=1><![CDATA[ends]]></b>",
        '<a>R&amp;D</a></r><r v="1"><!-- not this -->ends',
    ],
)
def test_deep_or_damaged_xml_loses_no_text(xml):
    page = read(f"<?xml version='1.0'?><r>{xml}</r>", "a")
    assert (page.text, len(page.labels)) == ("R&D\nv: 1\nends", 1)


@given(st.lists(st.text("ab<&防", min_size=1), min_size=2), st.sampled_from(["</r>", "", "</x>"]))
def test_each_elements_text_is_kept_whether_sound_or_not(words, ending):
    xml = "<r>" + "".join(f"<x><y>{escape(word)}</y></x>" for word in words) + ending
    assert read(xml, "a.xml").text.split("\n")[-len(words) :] == words
