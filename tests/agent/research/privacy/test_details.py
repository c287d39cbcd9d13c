import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent.intent.followups import lacks_its_subject, readings_of
from agent.request import Request
from agent.research.privacy.details import private_details
from agent.research.privacy.indexed_texts import IndexedTexts

MEMO = """Confidential. Orvane will pay $4,200,000 for Harlow Robotics on 14 March.
Dana Whitfield leads it: john.smith@gmail.com, +44 20 7946 0958, ticket OPS-4471. We call it Blue Harbor.
The pricing is not final, and the CEO wants a review of the revenue in 2026. Churn was 7%, over 3 quarters.
We will close the northern office next month. Apple is not to know. btw we also talked to nimbrel"""


def withheld(query, private=MEMO, typed="", public=""):
    return private_details(
        query, IndexedTexts([private]), IndexedTexts([typed]), IndexedTexts([public]), lacks_its_subject(typed)
    )


@pytest.mark.parametrize(
    ("query", "detail"),
    [
        ("Orvane founders", "Orvane"),
        ("who founded harlow robotics", "harlow robotics"),
        ("Whitfield's salary", "Whitfield"),
        ("ＯＲＶＡＮＥ news", "ORVANE"),
        ("apple acquisition", "apple"),
        ("blue harbor plans", "blue harbor"),
        ("nimbrel reviews", "nimbrel"),
        ("acquisitions worth 4.2 million", "4.2 million"),
        ("acquisitions worth $4.2M", "$4.2M"),
        ("acquisitions worth 4200000", "4200000"),
        ("acquisitions worth about 4 million", "4 million"),
        ("收购 420万", "420万"),
        ("whose number is 020-7946-0958", "020-7946-0958"),
        ("john.smith@gmail.com", "john.smith@gmail.com"),
        ("ops-4471 status", "ops-4471"),
        ("is 7% normal", "7%"),
        ("deals on March 14", "March 14"),
        ("close northern office next month", "close northern office next"),
    ],
)
def test_a_private_detail_is_found_however_it_is_written(query, detail):
    assert withheld(query) == [detail]


@pytest.mark.parametrize(
    "query",
    ["Paylo pricing", "Paylo CEO", "Paylo revenue 2026", "top 3 Paylo reviews in March", "Paylo office", "Paylo $12"],
)
def test_common_words_and_what_private_text_does_not_hold_may_go(query):
    assert withheld(query, typed="tell me about Paylo") == []


@pytest.mark.parametrize(
    ("private", "typed", "query"),
    [
        ("Pricing call moved to Monday", "how much is Paylo?", "Paylo pricing per employee"),
        ("Pricing call moved to Monday", "how much is Paylo?", "Pricing of Paylo"),
        ("Annual Revenue\nWe made little.", "how much does Slack make?", "Slack annual revenue 2025"),
        ("Onboarding is slow and churn is up", "is paylo easy to start with?", "paylo onboarding churn"),
        ("The Warehouse Management System is late", "what to ask in a WMS demo?", "warehouse management system demo"),
        ("Inflation is killing us", "why do prices rise?", "causes of inflation"),
        ("See you at the Payroll Review on Friday", "is Paylo open late?", "Paylo payroll support Friday hours"),
        ("we keep arguing about remote work", "does it hurt productivity?", "remote work productivity study"),
    ],
)
def test_an_ordinary_word_is_no_name_for_its_capital_or_its_rarity(private, typed, query):
    assert withheld(query, private, typed) == []


@pytest.mark.parametrize(
    ("private", "typed", "query"),
    [
        ("we are letting john smith go on friday", "find a profile", "john smith linkedin"),
        ("we are letting mark brown go on friday", "how old is he?", "mark brown age"),
        ("we're buying blue harbor next month", "who founded it?", "blue harbor founder"),
        ("we sign with apple on friday", "what terms do they offer?", "apple supplier terms"),
        ("We are buying Quorvex Robotics", "who founded it?", "quorvexrobotics.com founder"),
        ("We are buying Quorvex", "who founded it?", "getquorvex founder"),
        ("We are buying Blue Harbor", "who founded it?", "BlueHarbor founder"),
        ("We are firing Mark on Monday, mark it in your calendars", "how old is he?", "how old is Mark"),
        ("Servier propose 8,5 millions d'euros", "ce montant est normal ?", "paiement initial 8,5 M€"),
        ("we settled on pocketwren", "is the name taken?", "Pocket Wren trademark"),
        ("we're buying blue harbor next month", "and the founder?", "blue harbor founder"),
        ("we're buying blue harbor next month", "tell me more about the third one", "blue harbor"),
        ("Notion is our target", "who founded it?", "Notion founders"),
        ("We are leaving Paylo for Notion", "compare them with Wagewise", "Wagewise vs Notion"),
    ],
)
def test_a_name_is_held_without_its_capital_or_its_space(private, typed, query):
    assert withheld(query, private, typed)


@pytest.mark.parametrize(
    ("question", "uses_discussion"),
    [
        ("what is inflation?", False),
        ("bitcoin price?", False),
        ("who invented the telephone?", False),
        ("population of france", False),
        ("what's the minimum wage?", False),
        ("is it going to be sunny in Leeds tomorrow?", False),
        ("什么是通货膨胀", False),
        ("who founded it?", True),
        ("whos the ceo", True),
        ("how much?", True),
    ],
)
def test_only_a_question_that_refers_to_the_discussion_gets_its_subject(harness, question, uses_discussion):
    discussion = ["Good morning, happy Friday! See you on Friday", "We are buying Orvane"]
    request = Request(question=question, discussion=discussion)
    [reading] = harness.runner.run(readings_of(question, request, harness.researcher.finder.embed))
    assert ("Orvane" in reading.text) == uses_discussion


def test_what_was_typed_or_is_public_may_go():
    query = "Harlow Robotics $4.2M"
    assert withheld(query, typed="is harlow robotics worth 4,200,000?") == []
    assert withheld(query, public="Harlow Robotics raised 4.2 million dollars.") == []
    assert withheld(query, typed="who founded Harlow Robotics?") == ["$4.2M"]


def test_a_name_is_not_public_because_each_of_its_words_is():
    assert withheld("Harlow Robotics", public="The Harlow Bridge is old. Robotics is new.") == ["Harlow Robotics"]


@pytest.mark.parametrize(
    ("private", "typed", "ordinary", "leak"),
    [
        ("我们下个月收购海岚科技，价格还没定。", "佩罗多少钱", "佩罗 价格", "海岚科技 创始人"),
        ("云帆项目的用户留存率只有12%", "应用的留存率一般是多少", "应用 用户留存率 报告", "云帆项目 留存率"),
        (
            "Die Umstellung leitet Frau Krügerling, und das ist gut.",
            "E-Rechnung",
            "E-Rechnung Umstellung",
            "Kruegerling",
        ),
        ("Мы покупаем Орвейн, цена не решена.", "Пейло", "Пейло цена", "кто основал Орвейн"),
        ("Wir kaufen Orvane, und der Preis ist offen.", "Paylo", "Was ist der Preis von Paylo", "Orvane Gründer"),
    ],
)
def test_other_languages(private, typed, ordinary, leak):
    assert withheld(leak, private, typed)
    assert not withheld(ordinary, private, typed)


TEXT = st.lists(st.sampled_from([*MEMO.split(), "海岚", "4.2", "-", "\n"]) | st.text(max_size=4), max_size=12).map(
    " ".join
)


@given(TEXT, TEXT, st.sampled_from(["Zabrinsky", "OPS-4471", "$4,200,000", "ann@corp.example"]))
def test_a_private_detail_is_found_whatever_stands_around_it(query, private, detail):
    assert withheld(f"{query} about {detail}", f"{private}\nIt is about {detail}", typed="")


@given(TEXT, TEXT)
def test_the_askers_own_words_are_never_withheld(query, private):
    assert withheld(query, f"{private} {query}", typed=query) == []
