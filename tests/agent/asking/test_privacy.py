import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent.asking.privacy import Texts, private_details

MEMO = """Confidential. Orvane will pay $4,200,000 for Harlow Robotics on 14 March.
Dana Whitfield leads it: john.smith@gmail.com, +44 20 7946 0958, ticket OPS-4471. We call it Blue Harbor.
The pricing is not final, and the CEO wants a review of the revenue in 2026. Churn was 7%, over 3 quarters.
We will close the northern office next month. Apple is not to know. btw we also talked to nimbrel"""


def withheld(query, private=MEMO, typed="", public=""):
    return private_details(query, Texts([private]), Texts([typed]), Texts([public]))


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
