"""Answers that a page's shape points to: a product's price, what a plan's card says, a numbered step."""

from agent.document import Page
from agent.evidence.lookups.cards import card_exists, card_features, card_prices
from agent.evidence.lookups.lookup import ASKS_PRICE, PRICE_WORDS, Lookup
from agent.evidence.lookups.offers import offer_price
from agent.evidence.lookups.steps import STEP, numbered_steps
from agent.evidence.questions import QuestionShape
from agent.text import terms, without_addresses


def look_up(question: QuestionShape, page: Page) -> list[Lookup]:
    """Best first. There are several when the question does not tell them apart."""
    text, is_yes_no = without_addresses(question.text), question.form == "yes_no"
    if step := STEP.search(text):
        return [] if is_yes_no else numbered_steps(page, step)
    asked = set(terms(ASKS_PRICE.sub(" ", text))) - PRICE_WORDS
    if ASKS_PRICE.search(text):
        return [] if is_yes_no else offer_price(page, asked) or card_prices(page, asked)
    if is_yes_no and not PRICE_WORDS.intersection(terms(text)) and (card := card_exists(page, asked)):
        return card
    return card_features(page, asked, is_yes_no) if is_yes_no or question.focus else []
