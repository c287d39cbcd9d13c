"""The text says what a visitor sees."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from standins.web_pages import CROSS, PROSE, TICK, web_page
from tests.agent.reading.html.fragments import text_of_markup

FILLED_TICK = "M4.53 11.9 9 16.38 19.44 5.97a.75.75 0 0 1 1.06 1.06L9.53 17.97c-.3.29-.77.29-1.06 0l-5-5z"
RING = "M12 2C6.48 2 2 6.48 2 12s4.48 10 10 10 10-4.48 10-10S17.52 2 12 2z"


@pytest.mark.parametrize(
    ("icon", "value"),
    [
        (TICK, "✓"),
        (CROSS, "✗"),
        (f'<svg><path d="{FILLED_TICK}"/></svg>', "✓"),
        (f'<svg><path d="M0 0h24v24H0z"/><path d="{RING}m-2 15-5-5 1.4-1.4L10 14.2l7.6-7.6L19 8l-9 9z"/></svg>', "✓"),
        ('<svg><polyline points="20 6 9 17 4 12"/></svg>', "✓"),
        ('<svg><path d="M5 12h14"/></svg>', "✗"),
        ('<svg><path d="M12 5v14M5 12h14"/></svg>', ""),
        ('<svg><path d="m6 9 6 6 6-6"/></svg>', ""),
        (f'<svg><path d="{RING}"/></svg>', ""),
        ('<svg aria-label="Not included in Starter"><path d="M4 12l5 5L20 6"/></svg>', "✗"),
        ("<svg><title>Included</title></svg>", "✓"),
        ('<svg><use xlink:href="/sprite.svg#icon-check"/></svg>', "✓"),
        ('<i class="fa-solid fa-circle-xmark"></i>', "✗"),
        ('<i class="bi bi-check-lg"></i>', "✓"),
        ('<span class="material-icons">close</span>', "✗"),
        ('<img src="/65f1c2_green-check.svg" alt="">', "✓"),
        ('<img src="/a.png" alt="Partial">', "Partial"),
        ('<span class="no-margin check-out"></span>', ""),
        ('<style>.y::before{content:"\\2713"}</style><span class="y"></span>', "✓"),
    ],
)
def test_an_icon_in_a_cell_is_its_value(icon, value):
    text = text_of_markup(f"<table><tr><th>Feature<th>Team<th>Seats<tr><td>Audit log<td>{icon}<td>5</table>")
    assert text.split("\n")[-1].split("\t") == ["Audit log", value, "5"]


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        (f"<ul><li><div>{TICK}</div><div>Export</div><li>{CROSS} Phone</ul>", "✓ Export\n✗ Phone"),
        ('<ul><li class="yes">Export<li class="not-included">Phone</ul>', "Export\n✗ Phone"),
        (f"<div><p>Our sale has begun.</p>{CROSS}</div><button>{CROSS} Close</button>", "Our sale has begun.\nClose"),
        ("<p>It costs <del>$49</del> $35.", "It costs [struck out: $49] $35."),
        ('<p>By <span style="text-decoration: line-through">3 <b>May</b></span>.', "By [struck out: 3 May]."),
        ("<style>.p .o{text-decoration:line-through}</style><p class=p><i class=o>$9</i> $7", "[struck out: $9] $7"),
        ('<p><span class="price--old">£30</span> <span>£20</span>', "[struck out: £30] £20"),
        ('<p><span class="original-price">£30</span>', "£30"),
        ("<del><p>One.</p><p>Two [1].</p></del>", "[struck out: One.]\n[struck out: Two (1).]"),
        ("<p><span>$</span><span>34</span><span>50</span> a month", "$34.50 a month"),
        ("<p>$14<sup>95</sup>", "$14.95"),
        ("<p>1.299<sup>99</sup> <span>Lei</span>", "1.299,99 Lei"),
        ("<p>34<sup>€99</sup>", "34,99€"),
        ('<div class=price><div>$</div><div>6</div><div><span class="fraction">49</span></div></div>', "$6.49"),
        ('<p><span class=sr>$34.98</span><span aria-hidden="true">$34<b>98</b></span>', "$34.98"),
        ("<p>10<sup>12</sup> cells in 4 m<sup>2</sup>, on the 3<sup>rd</sup>", "10¹² cells in 4 m², on the 3rd"),
        ('<p>It cost $410<sup><a href="#n">12</a></sup>.', "It cost $410¹²."),
        ("<p><math><mn>3</mn><mo>×</mo><msup><mn>10</mn><mn>-4</mn></msup></math>", "3×10⁻⁴"),
        ("<p><math><mn>1</mn><mfrac><mn>1</mn><mrow><mi>n</mi><mo>+</mo><mn>2</mn></mrow></mfrac></math>", "1 1/(n+2)"),
        (
            '<p><span class="katex"><span><math><msup><mn>2</mn><mn>16</mn></msup><annotation>2^{16}</annotation>'
            '</math></span><span aria-hidden="true">216</span></span> pores',
            "2¹⁶ pores",
        ),
        ("<p>2<sup>-0.5</sup> of 41<sup>a</sup>", "2^(-0.5) of 41^a"),
        ("<p><math><msub><mi>x</mi><mi>max</mi></msub><mi>y</mi></math>", "x_(max)y"),
        ("<p>10<sup>–3</sup> or 10<sup>1/2</sup>", "10⁻³ or 10^(1/2)"),
        ('<p>Use <script type="math/tex">1\\frac{1}{2}</script>.', "Use 1 1/2."),
        ("<p><math><mfrac><mi>b</mi><mrow><mn>2</mn><mi>a</mi></mrow></mfrac></math>", "b/(2a)"),
        (
            "<table><caption>Fees in 2025<br>100 or 250</caption><tr><td>Call us</table>",
            "Fees in 2025\n100 or 250\nCall us",
        ),
        ('<p>Use <script type="math/tex">\\frac{3}{8} \\times 10^{2}</script>.', "Use 3/8 × 10²."),
        ("<p><span>6</span><span>12</span><span>24</span>", "6 12 24"),
        ("<style>span+span:before{content:', '}</style><p><span>red</span><span>blue</span>", "red, blue"),
        ("<style>.t{margin-right:4px}</style><p><span class=t>red</span><span class=t>blue</span>", "red blue"),
        (
            "<p><b>Foot</b><span>note</span> is <span>won</span><span>der</span><span>ful</span>",
            "Footnote is wonderful",
        ),
        (
            "<p><span>The default time</span><span>out is 3</span><span>0 seconds</span>",
            "The default timeout is 30 seconds",
        ),
        ("<dl><dt>Size</dt><dd><div>4 cm</div></dd></dl><p hidden>A", "Size\t4 cm"),
        ("<p>$9</p><button disabled>Add to basket</button>", "$9\nAdd to basket [disabled]"),
        (
            '<x-a><template shadowrootmode="open"><p>Due on <slot name="d">no date</slot>.</p></template>'
            '<b slot="d">3 May</b><i>Unslotted</i></x-a><template><p>Unused</p></template>',
            "Due on 3 May.",
        ),
        ('<iframe srcdoc="<p>Opens at 6:45.</p>"></iframe>', "Opens at 6:45."),
        ("<style>.a{display:none}</style><p class=a>Hidden.</p><p>Shown.", "Shown."),
        ("<style>.a{display:none}.open .a{display:block}</style><p class=a>On a click.", "On a click."),
        ("<style>@media (max-width:600px){.a{display:none}}</style><p class=a>On a desktop.", "On a desktop."),
        (
            "<button aria-controls=q>Refunds</button><p>Or</p><div id=q hidden>Yes.</div><div hidden>No.</div>",
            "Refunds\nOr\nRefunds\nYes.",
        ),
        ('<button @click="o=!o">Parking</button><div style="display:none">Yes.</div>', "Parking\nYes."),
        ("<ol start=4><li>Hold<li value=9><p>Rinse</p><p>Dry</p><li>Go</ol>", "4. Hold\n9. Rinse\nDry\n10. Go"),
        ("<ol reversed><li>Tin<ol type=a><li>Cut</ol><li>Gold</ol>", "2. Tin\na. Cut\n1. Gold"),
        ('<ol style="list-style-type:upper-roman" start=4><li>Fire</ol>', "IV. Fire"),
        ('<ol class="breadcrumb"><li>Home</ol><ol><li>1. Typed</ol>', "Home\n1. Typed"),
    ],
)
def test_markup_reads_as_it_looks(markup, text):
    assert text_of_markup(markup) == text


def test_a_slack_canvas_keeps_its_lists_and_links():
    page = web_page(
        f'<div class="quip-canvas-content"><h1>Deal</h1>{PROSE}<p>Ask <control>@Ines</control> about '
        '<lnk href="http://a.example/terms">the terms</lnk>.</p><div data-section-style="6"><ul><li value="3">Sign'
        '</li></ul></div><div data-section-style="7"><ul><li class="checked">Draft</li><li>Pay</li></ul></div></div>'
    )
    assert page.text.endswith("Ask @Ines about the terms.\n3. Sign\n✓ Draft\n✗ Pay")
    assert page.links == ["http://a.example/terms"]


PIECES = [
    *("<table>", "<tr>", "<td rowspan=2>", "<th colspan=2>", "<div role=row>", "<div role=cell>", "</div>", "<div>"),
    *("<ol>", "<li>", "<del>", "</del>", "<sup>", "</sup>", "<math>", "<mfrac>", "<details>", "<summary>", "<dl><dt>"),
    *("<dd>", "<template shadowrootmode=open>", "<slot>", "<h2>", "<span>", "</span>", "<pre>", "<br>", "&#1;", "\x0b"),
    *("$12", "50", "Plan ", "| a |", "5 May 2024", "<caption>", "<button disabled>", "<i class=fa-check></i>", TICK),
]


@settings(max_examples=150)
@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_the_parts_of_any_page_cover_its_text(markup):
    page = web_page(f"{PROSE}<div>{markup}")
    assert "\n".join(page.text[block.start : block.end] for block in page.blocks) == page.text
    for table in page.tables:
        for row in table.rows(page.text):
            assert all(page.text.startswith(cell.value, cell.start) for cell in row.headers + row.cells)
