"""Answers that a page's shape points to."""

import pytest

from agent.evidence.cutting import cut_passages
from agent.evidence.links import link_to
from agent.evidence.wording import labelled
from standins.web_pages import CROSS, PROSE, TICK, json_ld, plan_card, shop_page, web_page

FARES = """<table><tr><th rowspan=2>Route<th rowspan=2>Passenger<th colspan=2>Fare<tr><th>Single<th>Return
<tr><th rowspan=2>Port Ansel<td>Adult<td>$12<td>$20<tr><td>Child<td>$6<td>$10
<tr><th rowspan=2>Gull Point<td>Adult<td>$18<td>$31<tr><td>Child<td>$9<td>$15</table>"""
CATCH = "<p>In tonnes</p><table><tr><th>Species<th>2023<th>2025<tr><td>Crab<td><td>57<tr><td>Cod<td>96<td>4</table>"
FEATURES = f"""<table><tr><th>Feature<th>Solo<th>Team<th>Max<tr><th>Single sign-on (SSO)<td>{CROSS}<td>{TICK}<td>{TICK}
<tr><th>Audit log<td><td><td>{TICK}</table>"""
SOLO = plan_card("Solo", "$9", f"{TICK} Data export", f"{CROSS} Phone support")
PLANS = f"<div>{SOLO}{plan_card('Team', '<s>$49</s> $35', f'{TICK} Phone support', badge='Popular')}</div>"
STEPS = "<ol><li>Unplug it.<li>Empty the tray.</ol><p>Wait an hour.</p><ol start=3><li>Hold the steam button.</ol>"
PRODUCT = json_ld(**{"@type": "Product", "name": "Norrit 500", "offers": {"price": "47.88"}})


@pytest.mark.parametrize(
    ("markup", "question", "answer", "statement"),
    [
        (FARES, "What is the adult return fare from Gull Point?", "$31", "Gull Point, Adult, Fare Return: $31"),
        (FARES, "how much is a child single from port ansel", "$6", "Port Ansel, Child, Fare Single: $6"),
        (
            FARES,
            "How much is a child return?",
            None,
            "Port Ansel, Child, Fare Return: $10; Gull Point, Child, Fare Return: $15",
        ),
        (CATCH, "How much crab was landed in 2025?", "57", "Crab, 2025: 57 (In tonnes)"),
        (CATCH.replace(">57", ">57%"), "How much crab was landed in 2025?", "57%", "Crab, 2025: 57%"),
        (FEATURES, "Does Solo have SSO?", "No", "Single sign-on (SSO): Team, Max (not Solo)"),
        (FEATURES, "Is the audit log included in Team?", "No", "Audit log: Max only (not Solo, Team)"),
        (
            FEATURES,
            "Which plans have single sign-on?",
            "Team, Max",
            "Single sign-on (SSO): Team, Max (not Solo)",
        ),
        (PLANS, "How much is the Team plan?", "$35 per user a month", "Team: $35 per user a month"),
        (PLANS, "How much does Rotaleaf cost?", None, "Solo: $9 per user a month; Team: $35 per user a month"),
        (PLANS, "Does Solo include phone support?", "No", "Solo: ✗ Phone support"),
        (PLANS, "Which plan has phone support?", "Team", "Team: ✓ Phone support"),
        (STEPS, "What is the third step?", "Hold the steam button.", "3. Hold the steam button."),
    ],
)
async def test_the_place_that_a_question_names_is_its_answer(ask, markup, question, answer, statement):
    finding = await ask(question, web_page(PROSE + markup))
    assert (finding.status, finding.short_answer, finding.statement) == ("answered", answer, statement)


async def test_a_page_is_also_named_by_its_maker(ask):
    page = web_page(PROSE + PLANS, '<meta name="author" content="Wendover Ltd">')
    assert (await ask("wendover solo price?", page)).short_answer == "$9 per user a month"


async def test_a_products_name_in_the_question_does_not_choose_the_row(ask):
    limits = "<table><tr><th>Resource<th>Limit<tr><td>Most routes<td>10<tr><td>Most depots<td>1500</table>"
    question = "What is the limit on most depots in Acme Route?"
    page = web_page(PROSE + limits, url="http://docs.acme.example/route-guide/limits")
    assert (await ask(question, page)).short_answer == "1500"
    assert "10" not in (await ask(question, web_page(PROSE + limits, url="http://acme.example/"))).statement


async def test_a_column_is_named_by_its_last_word_above_all(ask):
    disks = "<table><tr><th>Server<th>Local disk size<th>Type<tr><td>Heron<td>6 TB<td>HDD<tr><td>Wren<td>1 TB<td>SSD"
    assert (await ask("What is the local disk type of Heron?", web_page(PROSE + disks))).short_answer == "HDD"


async def test_an_empty_cell_is_not_answered_from_its_neighbour(ask):
    assert (await ask("How much crab was landed in 2023?", web_page(PROSE + CATCH))).status == "not_found"


@pytest.mark.parametrize(
    ("markup", "question"),
    [
        (FARES, "What is the adult return fare from Skerry?"),
        (CATCH, "How much crab was landed in 2019?"),
        (CATCH, "How much more crab than cod was there in 2025?"),
        (PLANS, "How much does a refund of the Team plan cost?"),
    ],
)
async def test_a_question_with_more_to_it_is_not_looked_up(ask, markup, question):
    assert not (await ask(question, web_page(PROSE + markup))).statement


async def test_what_is_struck_out_is_no_answer_and_no_support(ask, finder):
    page = web_page(f"{PROSE}<p>Applications close on <s>3 March. No later.</s> 17 March.</p>")
    assert (await ask("When do applications close?", page)).short_answer == "17 March"
    assert await finder.check("Applications close on 3 March.", page.text) != "supported"


async def test_a_shop_is_the_source_for_its_own_price(ask):
    page = shop_page("<p>£47.88</p><p>+ £4.95 delivery</p>", PRODUCT)
    finding = await ask("How much does this cost?", page)
    assert (finding.short_answer, finding.confidence) == ("£47.88", "high")
    assert (await ask("How much does delivery cost?", page)).short_answer != "£47.88"
    other = web_page(PROSE, url="http://blog.example/a")
    assert (await ask("What is the price of the Norrit blender?", page, other)).confidence != "high"


def test_a_heading_is_quoted_with_what_follows_it():
    passages = cut_passages(web_page(f"<h1>Rotaleaf opens</h1>{PROSE}{CATCH}<h2>Care and use</h2><p>Keep it dry.</p>"))
    assert passages[0].text.startswith("Rotaleaf opens\nRotaleaf") and passages[-1].text == "Care and use\nKeep it dry."


def test_a_passage_carries_its_context_and_links_past_what_is_drawn():
    passages = cut_passages(web_page(f"<h2>Prices</h2>{PLANS}<h2>Catch</h2>{CATCH}<h2>Care</h2>{STEPS}"))
    team, catch = (next(p for p in passages if words in p.text) for words in ("$35", "Crab"))
    assert (team.heading, catch.heading) == ("Prices › Team", "Catch › In tonnes")
    assert labelled(catch).startswith("Species: Crab; 2023: (empty); 2025: 57")
    step = team.model_copy(update={"text": "3. Hold it.\n✓ Dry", "found_at": "http://site.example/2"})
    assert link_to(step) == "http://site.example/2#:~:text=Hold%20it.,Dry"


@pytest.mark.parametrize(("price", "origins"), [("$249", 2), ("$199", 1)])
async def test_prose_that_agrees_with_a_cell_is_a_further_source(ask, page, price, origins):
    table = page("shop.example", "Model\tPrice\tColour\nKettle Mini\t$149\tred\nKettle Classic\t$249\tblue")
    review = page("tests.example", f"We boiled water for a month. The Kettle Classic costs {price}, and is worth it.")
    found = await ask("How much does the Kettle Classic cost?", table, review)
    assert (found.short_answer, found.origins) == ("$249", origins)
