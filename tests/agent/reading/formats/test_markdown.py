import pytest

from agent.reading.formats import markdown
from standins.text_files import parts, read


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("# Gates {#g}\n\nUse\n---\n\n> It *is* `a_b` &amp; c_d.", ["# Gates", "## Use", "It is a_b & c_d."]),
        (
            "4. Hold\n1. Wait\n   - long\n\n   Then rest.\n1. Stop",
            ["- 4. Hold", "- 5. Wait", "-- long", "Then rest.", "- 6. Stop"],
        ),
        ("- [x] Dredged\n- [ ] Painted", ["- ✓ Dredged", "- ✗ Painted"]),
        ("Plan|SSO|Fee\n-|-|-\nTeam|:x:|\nPro|✅|a\\|b<br>c", ["Team | SSO=✗ | Fee=", "Pro | SSO=✓ | Fee=a|b c"]),
        ("```py\n# no heading\n\tif a:\n```", ["` # no heading\n    if a:"]),
        ("It costs ~~$49~~ <del>$40</del> $35.", ["It costs [struck out: $49] [struck out: $40] $35."]),
        ("10<sup>1/2</sup>, 2<sup>0.5</sup> and $41<sup>1, 2</sup>", ["10^(1/2), 2^0.5 and $41¹,²"]),
        ("The 3<sup>rd</sup> cost $41<sup>[2]</sup>", ["The 3rd cost $41[2]"]),
        ("10<sup>6</sup> with <kbd>--dir</kbd> <path><!-- hidden -->", ["10⁶ with --dir <path>"]),
        ("Owner: Ilse\n**Budget:** 48,000\nThe deck is new", ["Owner: Ilse", "Budget: 48,000", "The deck is new"]),
        ("The gates close in  \neleven minutes.", ["The gates close in", "eleven minutes."]),
        (
            "The [new gates](https://a.example/a-long-address-of-the-gates) shut\nEmden off.",
            ["The new gates shut Emden off."],
        ),
        ("It shut[^1].\n\n[^1]: Twice", ["It shut[^1].", "[^1]: Twice"]),
        ("<table><tr><th>Plan<th>Fee</tr>\n\n<tr><td>Team<td>4</tr></table>", ["Team | Fee=4"]),
        ("**Fees**\n\n**They rose.**", ["####### Fees", "They rose."]),
        ("<div><h2>Fees</h2><p>They rose.</p></div>", ["## Fees", "They rose."]),
        ("---\nNo front matter here.\n\n---\nEnd.", ["No front matter here.", "End."]),
    ],
)
def test_parts(text, expected):
    assert parts(read(text, "a.md")) == expected


def test_links_are_their_text():
    page = read("See [the log][1], [fees](fees.md) and https://b.example/x.\n\n[1]: https://a.example/log", "a.md")
    assert page.text == "See the log, fees and https://b.example/x."
    assert page.links == ["https://a.example/log", "http://files.example/fees.md", "https://b.example/x"]


@pytest.mark.parametrize(
    "front",
    [
        "---\ntitle: 'Pier: repairs'\nauthor: [Ilse Varga]\ndate: 2024-03-05\nversion: 1.10\n---",
        "---\r\ntitle: Pier: repairs\r\nauthor: Ilse Varga\r\ndate: 2024-03-05\r\nversion: 1.10\r\n---",
        '+++\ntitle = "Pier: repairs"\nauthor = "Ilse Varga"\ndate = 2024-03-05\nversion = 1.10\n+++',
    ],
)
def test_front_matter_can_be_asked_for(front):
    page = read(f"{front}\n# Deck\n", "notes")
    assert parts(page) == [
        "author | Ilse Varga",
        "date | 2024-03-05",
        "title | Pier: repairs",
        "version | 1.10",
        "# Deck",
    ]
    assert (page.title, page.authors, str(page.published)) == ("Pier: repairs", ["Ilse Varga"], "2024-03-05")


def test_aliases_in_front_matter_are_not_expanded():
    lines = [f"k{n}: &k{n} [*k{n - 1}, *k{n - 1}]" for n in range(1, 40)]
    assert len(read("---\nk0: &k0 [a]\n" + "\n".join(lines) + "\n---\n", "a.md").text) < 2000


@pytest.mark.parametrize("text", [">" * 150 + " The gates close.", "The gates close.\n\n" * 20])
def test_what_is_too_deep_or_long_is_read_as_text_and_says_so(text, monkeypatch):
    monkeypatch.setattr(markdown, "LONGEST_PARSED", 300)
    page = read(text, "a.md")
    assert page.text.count("The gates close.") == text.count("The gates close.")
    assert "plain text" in page.labels[0]
