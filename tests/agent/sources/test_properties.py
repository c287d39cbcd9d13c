"""What holds for any text that a person, a site or a service may send."""

import json
from collections import Counter
from datetime import date
from html import escape

from hypothesis import given
from hypothesis import strategies as st

from agent.digests.feedback import opinions_in
from agent.document import Page, Post
from agent.sources import Query
from agent.sources.error_reasons import LONGEST_REASON, error_reason
from agent.sources.feed_entries import announced_feed, read_entries
from agent.sources.filters import extract_site_operators
from agent.sources.folder import PIECE, count_terms
from agent.sources.markup import plain_lines
from agent.sources.primary.discourse import without_quotations
from agent.sources.primary.github_releases import latest_release
from agent.text.addresses import canonical_address, host_of, on_site, parse_address
from agent.text.dates import parse_date
from agent.text.keywords import keywords, names
from agent.text.lines import one_line
from agent.text.words import terms

TODAY = date(2026, 3, 10)
WORDS = st.text("abcxyzé中", min_size=3, max_size=8)
DOMAINS = st.text("abc", min_size=1, max_size=5).map("{}.example".format)


def mixed(*pieces):
    return st.lists(st.sampled_from(pieces) | st.text(max_size=5), max_size=30).map("".join)


@given(mixed("Acme ", "GPT-4 ", "the ", "1,000 ", "a/b ", "O'Neil's ", "中文", ". "))
def test_keywords_and_names_are_the_texts_own_words(text):
    assert all(word and word in text for word in [*keywords(text), *names(text)])


@given(
    st.lists(WORDS, max_size=4),
    st.lists(DOMAINS, unique=True, max_size=3),
    st.lists(DOMAINS, unique=True, max_size=3),
    st.randoms(),
)
def test_site_operators_are_lifted_wherever_they_stand(words, wanted, unwanted, chance):
    parts = [*words, *(f"site:https://www.{site}/" for site in wanted), *(f"-SITE:{site}" for site in unwanted)]
    chance.shuffle(parts)
    query = extract_site_operators(Query(text=" ".join(parts), today=TODAY))
    assert Counter(query.text.split()) == Counter(words)
    assert (set(query.sites), set(query.excluded_sites)) == (set(wanted), set(unwanted))


@given(DOMAINS, mixed("/", "..", "%2e", "?", "#", "&", "=", "\\", "@", "é", " "))
def test_nothing_after_the_host_changes_the_host(host, rest):
    url = parse_address(f"https://{host}/{rest}")
    assert url.host == host_of(str(url)) == host and on_site(str(url), host)
    assert parse_address(str(url)) == url and canonical_address(str(url)).startswith(f"https://{host}")


@given(st.lists(st.text(max_size=20), max_size=6), st.sampled_from(["<p>{}</p>", "<li><b>{}</b></li>", "{}<br/>"]))
def test_markup_gives_back_its_text(lines, form):
    assert plain_lines("".join(form.format(escape(line)) for line in lines)) == list(filter(None, map(one_line, lines)))


@given(st.recursive(st.just("theirs"), lambda inner: st.lists(inner).map(lambda p: f"<aside a>{'x'.join(p)}</aside>")))
def test_no_quoted_word_is_taken_for_the_posters_own(quoted):
    assert plain_lines(without_quotations(f"<p>Mine</p><aside>{quoted} theirs</aside>Also mine")) == [
        "Mine",
        "Also mine",
    ]


@given(
    st.permutations(['rel="alternate"', "type='application/ATOM+xml'", 'href="/a?b=1&amp;c"']),
    st.text("<>a ", max_size=9),
)
def test_an_announced_feed_is_found_in_any_order_of_attributes(attributes, noise):
    assert announced_feed(f'<link href="/style.css">{noise}<link {" ".join(attributes)}>') == "/a?b=1&c"


@given(
    st.lists(
        st.tuples(st.text("ab &<é中", min_size=1).map("x{}x".format), st.dates(date(1990, 1, 1), TODAY)), max_size=5
    )
)
def test_every_entry_of_a_feed_keeps_its_title_and_day(entries):
    body = "".join(f"<entry><title>{escape(title)}</title><updated>{day}</updated></entry>" for title, day in entries)
    hits = read_entries(f'<feed xmlns="http://www.w3.org/2005/Atom">{body}</feed>'.encode(), "https://a.example")
    assert [(hit.title, hit.published) for hit in hits] == [(one_line(title), day) for title, day in entries]


@given(mixed("2026-", "02-30", "Mon, ", "9 Mar ", "99999999999999999999 ", "10:00 ", "+9999", "²"), st.dates())
def test_a_time_stamp_gives_a_day_or_none(noise, day):
    assert parse_date(f"{day.isoformat()}T{noise}") == day
    assert parse_date(noise) is None or isinstance(parse_date(noise), date)


@given(st.lists(st.tuples(st.integers(0, 20), st.integers(0, 20)), min_size=1, max_size=9, unique=True))
def test_the_highest_version_is_the_latest_in_any_order_of_release(versions):
    releases = [
        {"tag_name": f"v{major}.{minor}", "prerelease": False, "published_at": f"2026-01-0{day}"}
        for day, (major, minor) in enumerate(versions, 1)
    ]
    assert latest_release("a/b", releases, releases[-1], TODAY)["tag_name"] == "v{}.{}".format(*max(versions))


@given(WORDS, st.text(max_size=300), st.booleans())
def test_a_services_reason_is_short_and_never_repeats_what_we_sent(secret, noise, as_json):
    message = f"Bad “{secret}”: {noise}"
    reason = error_reason((json.dumps({"error": {"message": message}}) if as_json else message).encode(), [secret])
    assert f"“{secret}”" not in reason and len(reason) <= LONGEST_REASON


@given(st.lists(mixed("Quillpad ", "loses notes", ". ", "\n", "is great! "), max_size=4))
def test_an_opinion_is_its_authors_own_words(texts):
    posts, whole = [], ""
    for number, text in enumerate(texts):
        posts.append(Post(start=len(whole), end=len(whole) + len(text), author=f"user{number}"))
        whole += f"{text}\n"
    page = Page(url="https://a.example", title="Quillpad", text=whole, posts=posts)
    assert all(one.quote in whole[one.post.start : one.post.end] for one in opinions_in([page], "Quillpad", TODAY))


def test_a_long_document_is_indexed_whole():
    text = "holiday allowance " * (PIECE // 8) + "zebra"
    assert count_terms(text) == Counter(terms(text))
