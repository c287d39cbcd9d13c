"""What holds for any text that a person, a site or a service may send."""

import json
from collections import Counter
from datetime import date
from html import escape

from hypothesis import given
from hypothesis import strategies as st

from agent.sources import Query
from agent.sources.error_reasons import LONGEST_REASON, error_reason
from agent.sources.filters import extract_site_operators
from agent.sources.markup import plain_lines
from agent.text.lines import one_line

TODAY = date(2026, 3, 10)
WORDS = st.text("abcxyzé中", min_size=3, max_size=8)
DOMAINS = st.text("abc", min_size=1, max_size=5).map("{}.example".format)


@given(
    st.lists(WORDS, max_size=4),
    st.lists(DOMAINS, unique=True, max_size=3),
    st.lists(DOMAINS, unique=True, max_size=3),
    st.randoms(),
)
def test_site_operators_are_extracted_wherever_they_stand(words, wanted, unwanted, chance):
    parts = [*words, *(f"site:https://www.{site}/" for site in wanted), *(f"-SITE:{site}" for site in unwanted)]
    chance.shuffle(parts)
    query = extract_site_operators(Query(text=" ".join(parts), today=TODAY))
    assert Counter(query.text.split()) == Counter(words)
    assert (set(query.sites), set(query.excluded_sites)) == (set(wanted), set(unwanted))


@given(st.lists(st.text(max_size=20), max_size=6), st.sampled_from(["<p>{}</p>", "<li><b>{}</b></li>", "{}<br/>"]))
def test_markup_gives_back_its_text(lines, form):
    assert plain_lines("".join(form.format(escape(line)) for line in lines)) == list(filter(None, map(one_line, lines)))


@given(WORDS, st.text(max_size=300), st.booleans())
def test_a_services_reason_is_short_and_never_repeats_what_we_sent(secret, noise, as_json):
    message = f"Bad “{secret}”: {noise}"
    reason = error_reason((json.dumps({"error": {"message": message}}) if as_json else message).encode(), [secret])
    assert f"“{secret}”" not in reason and len(reason) <= LONGEST_REASON
