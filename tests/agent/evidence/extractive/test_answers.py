from datetime import date

import pytest

from agent.document import Declared
from agent.evidence.wording import labelled

LAUNCH = "Brightwell launched the Lumo X200 lamp in Leeds on 2 March 2026. Its battery lasts 14 hours on one charge."
PLANS = "Plan\tPrice\tSeats\nStarter\t$8 a month\t3\nTeam\t$21 a month\t10\nBusiness\t$45 a month\t50"
MANUAL = (
    "To reset the Lumo lamp, hold the power button for ten seconds until the light blinks twice.\n"
    "The Lumo lamp supports Bluetooth. The Lumo lamp is not waterproof."
)


@pytest.mark.parametrize(
    ("question", "text", "answer"),
    [
        ("How long does the Lumo X200 battery last?", LAUNCH, "14 hours"),
        ("when was the lumo x200 launched", LAUNCH, "2 March 2026"),
        ("Which company makes the Lumo X200?", LAUNCH, "Brightwell"),
        ("How much does the Team plan cost?", PLANS, "$21"),
        ("How many seats does the Business plan have?", PLANS, "50"),
        ("What is the weight of the Lumo?", "Lumo specifications\nHeight\t31 cm\nWeight\t640 g\nColour\tgrey", "640 g"),
        ("Which country banned the Lumo?", "Officials in Oslo said that Norway has banned the Lumo lamp.", "Norway"),
        ("Which carmaker bought Brightwell?", "GM bought Brightwell. General Motors paid cash.", "General Motors"),
        ("The Lumo is the first lamp since when?", "The Lumo is its first lamp in 12 years, since 2014.", "2014"),
        ("Does the Lumo lamp support Bluetooth?", MANUAL, "Yes"),
        ("Is the Lumo lamp waterproof?", MANUAL, "No"),
        ("How do I reset the Lumo lamp?", MANUAL, None),
        ("What do people think of the Lumo?", "I have had a Lumo for a month and I love how little it weighs.", None),
        ("露墨台灯的保修期是多久？", "露墨台灯的重量为640克，保修期为三年。", "三年"),
        ("Wie viel kostet die Lumo Lampe?", "Die Lumo Lampe wiegt 640 Gramm und kostet 49 Euro.", "49 Euro"),
    ],
)
async def test_answers_of_many_kinds(ask, page, question, text, answer):
    other = page("b.example/rain", "Rain is expected across the north on Friday, with 12 mm in the hills.")
    finding = await ask(question, page("a.example/lumo", text, age=None), other)
    assert (finding.status, finding.supporting) == ("answered", [1])
    assert answer in finding.short_answer if answer else finding.short_answer is None


@pytest.mark.parametrize(
    ("question", "text"),
    [
        ("How long does the Lumo X300 battery last?", LAUNCH),
        ("How much does the Lumo X200 cost?", LAUNCH),
        ("Who is the chief executive of Brightwell?", LAUNCH),
        ("How long does the Halvor lamp's battery last?", LAUNCH),
        ("Who won the 2025 Harwick marathon?", "Ana Ruiz won the 2023 Harwick marathon in record time."),
        ("Where was Maria Okafor born?", "The sculptor Daniel Okafor was born in Enugu and trained in Paris."),
        ("What was Brightwell's revenue in 2025?", "Brightwell's revenue in 2024 was $40 million."),
        ("How do I descale a coffee machine?", MANUAL),
        ("露墨台灯的保修期是多久？", "今天北京多云，最高气温十二度，明天有小雨。"),
    ],
)
async def test_something_similar_is_no_answer(ask, page, question, text):
    finding = await ask(question, page("a.example/1", text))
    assert (finding.status, finding.short_answer) == ("not_found", None)


async def test_a_name_and_its_initials_are_one_answer(ask, page):
    finding = await ask(
        "Which agency recalled the Lumo lamp?",
        page("apnews.com/1", "The Consumer Product Safety Commission recalled the Lumo lamp on Monday."),
        page("bbc.co.uk/2", "After two fires, the CPSC has recalled the Lumo lamp."),
    )
    assert (finding.status, finding.origins) == ("answered", 2)


async def test_a_look_alike_is_listed_as_the_closest_passage(ask, page):
    finding = await ask("How long does the Lumo X300 battery last?", page("a.example/1", LAUNCH))
    assert (finding.supporting, finding.related) == ([], [1])
    assert "similar but different" in finding.confidence_reason


async def test_three_origins_settle_it(ask, page):
    finding = await ask(
        "Who is the chief executive of Brightwell?",
        page("a.example/1", "Brightwell's chief executive, Ines Varga, opened the new plant."),
        page("b.example/1", "Ines Varga is the chief executive of Brightwell, a maker of lamps."),
        page("c.example/1", "Profits doubled under Ines Varga, who has been chief executive of Brightwell since May."),
    )
    assert (finding.short_answer, finding.confidence, finding.settled) == ("Ines Varga", "high", "sources_agree")
    assert finding.confidence_reason == "3 independent sources, newest 2 days old"


@pytest.mark.parametrize(
    ("question", "first", "second", "answers"),
    [
        (
            "How long does the Lumo X200 battery last?",
            LAUNCH,
            "In our test, the battery of the Lumo X200 lasted 9 hours.",
            {"14 hours", "9 hours"},
        ),
        (
            "Who founded Brightwell?",
            "Brightwell was founded by Ines Varga in a garage.",
            "Tom Askew founded Brightwell after leaving the navy.",
            {"Ines Varga", "Tom Askew"},
        ),
        ("Is the Lumo waterproof?", "The Lumo is waterproof.", "The Lumo is not waterproof.", {"Yes", "No"}),
        (
            "哈威克大桥事故造成多少人受伤？",
            "哈威克大桥事故造成12人受伤。",
            "警方称，哈威克大桥事故中有19人受伤。",
            {"12人", "19人"},
        ),
    ],
)
async def test_credible_origins_in_conflict_are_a_dispute(ask, page, question, first, second, answers):
    finding = await ask(question, page("a.example/1", first), page("b.example/1", second, age=4))
    assert (finding.status, finding.confidence) == ("disputed", "low")
    assert {finding.short_answer, finding.rival_answer} == answers
    assert sorted(finding.supporting + finding.contradicting) == [1, 2]


async def test_a_passage_that_only_names_the_subject_is_no_answer(ask, page):
    finding = await ask("What is Ines Varga's salary?", page("a.example/1", "The depot is managed by Ines Varga."))
    assert finding.status == "not_found"


async def test_old_passages_are_no_answer_about_this_week(ask, page):
    old = page("reuters.com/1", "A global health emergency was declared over a virus, and officials met.", age=700)
    assert (await ask("Which virus was declared a global health emergency this week?", old)).status == "not_found"


LAYOFFS = "Brightwell announced layoffs of 400 staff on Tuesday. Brightwell has 3,000 employees."


@pytest.mark.parametrize(
    "question",
    [
        "Which company announced layoffs this week?",
        "how many layoffs did brightwell announce today",
        "Did Brightwell announce layoffs last month?",
        "What happened at Brightwell yesterday?",
    ],
)
async def test_an_old_article_is_no_answer_about_a_recent_event(ask, page, question):
    assert (await ask(question, page("reuters.com/1", LAYOFFS, age=1))).status == "answered"
    finding = await ask(question, page("reuters.com/1", LAYOFFS, age=700))
    assert (finding.status, finding.related) == ("not_found", [1])


@pytest.mark.parametrize(
    ("question", "more"),
    [
        ("How many employees does Brightwell have today?", {}),
        ("Layoffs were in the news this week. How many staff did Brightwell lay off?", {}),
        ("Which company announced layoffs this week?", {"declared": Declared(modified=date(2026, 3, 9))}),
        ("Which company announced layoffs this week?", {"kind": "listing"}),
    ],
)
async def test_an_old_page_may_tell_how_things_stand_or_have_been_added_to(ask, page, question, more):
    finding = await ask(question, page("reuters.com/1", LAYOFFS, age=700, **more))
    assert (finding.status, finding.confidence) == ("answered", "low")


async def test_a_misspelt_name_makes_no_dispute(ask, page):
    finding = await ask(
        "Who designed the Quillon barrier?",
        page("a.example/1", "The Quillon barrier was designed by Ines Vargga."),
        page("b.example/1", "Ines Varga designed the Quillon barrier, which opened last spring."),
        page("c.example/1", "The engineer Ines Varga is the designer of the Quillon barrier."),
    )
    assert (finding.status, finding.short_answer) == ("answered", "Ines Varga")


async def test_newer_evidence_outranks_older_for_what_changes(ask, page):
    finding = await ask(
        "Who is the chief executive of Brightwell?",
        page("a.example/1", "Tom Askew is the chief executive of Brightwell.", age=900),
        page("b.example/1", "Brightwell's chief executive is Tom Askew, a former sailor.", age=800),
        page("c.example/1", "Ines Varga, the chief executive of Brightwell, opened a plant.", age=90),
    )
    assert (finding.status, finding.short_answer) == ("answered", "Ines Varga")


async def test_satire_and_forums_make_no_dispute(ask, page):
    finding = await ask(
        "How long does the Lumo X200 battery last?",
        page("theonion.com/1", "The Lumo X200 battery lasts 900 years."),
        page("reddit.com/r/1", "The Lumo X200 battery lasts 2 hours."),
        page("reuters.com/1", LAUNCH),
    )
    assert (finding.status, finding.short_answer) == ("answered", "14 hours")


async def test_the_answer_is_found_deep_in_a_long_page_and_copies_are_dropped(finder, page, today):
    filler = [
        f"Section {n} of the report covers staffing, travel and office supplies for unit {n}." for n in range(900)
    ]
    text = "\n".join([*filler[:700], LAUNCH, *filler[700:]])
    pages = [page("copy.example/1", text, age=1), page("first.example/1", text, age=3)]
    passages = await finder.best_passages("How long does the Lumo X200 battery last?", pages, today)
    assert [passage.url for passage in passages if "14 hours" in passage.text] == ["http://first.example/1"]
    assert "14 hours" in passages[0].text


async def test_an_answer_late_in_a_very_long_document_is_found(ask, page):
    filler = "The committee met again and reviewed the schedule for the harbour works in detail.\n" * 20_000
    text = f"{filler}The Quillon barrier was designed by Ines Varga.\n{filler[:50_000]}"
    finding = await ask("Who designed the Quillon barrier?", page("a.example/minutes", text))
    assert (finding.status, finding.short_answer) == ("answered", "Ines Varga")
    assert "none names" not in finding.confidence_reason


async def test_a_late_row_is_found_under_its_header_though_each_of_its_words_is_common(finder, today, page):
    rows = [f"{('Anna Holm', 'Bo Berg', 'Cy Lund')[n % 3]}\t{n}\tEmden" for n in range(15_000)]
    table = page("a.example/staff.csv", "\n".join(["Name\tDesk\tSite", *rows, "Anna Berg\t77\tKiel", *rows[:99]]))
    found = await finder.best_passages("Which desk has Anna Berg?", [table], today)
    assert "Name: Anna Berg; Desk: 77; Site: Kiel" in map(labelled, found)


async def test_a_yes_is_shown_with_the_sentence_that_bears_it_out(ask, page):
    text = "To find out whether a text reminder helps. Individually randomised trial in 27 general practices."
    paper = page("a.example/study", text, title="Stating the cost in appointment reminders: a randomised trial")
    finding = await ask("Was the text reminder study a randomised trial?", paper)
    assert (finding.short_answer, finding.deciding) == ("Yes", text.partition(". ")[2])
