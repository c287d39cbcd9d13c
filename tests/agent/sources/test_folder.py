import re
from datetime import date
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from agent.failure import Failure
from agent.sources.folder import LARGEST_FILE
from agent.sources.folder_index import PIECE, all_terms
from agent.sources.folder_listing import MAX_LISTED, summarise_failures
from agent.text.words import terms
from standins.documents import pdf_of
from standins.office_files import excel_of, powerpoint_of, word_of
from standins.web import article_html


async def test_documents_are_ranked_and_come_with_their_pages(search, make_sources, tmp_path, apis):
    (tmp_path / "team notes").mkdir()
    (tmp_path / "team notes/Leave.MD").write_bytes("\ufeff# Leave\r\n\r\nStaff get 28 days of holiday.\r\n".encode())
    (tmp_path / "travel.txt").write_text("Trains are booked through the office.")
    (tmp_path / "报销.txt").write_text("差旅报销上限为五百元。", encoding="utf-8")
    (tmp_path / "desks.html").write_text(article_html("Desks", "Desks are cleaned on Fridays, after everyone left."))
    (tmp_path / ".drafts").mkdir()
    (tmp_path / ".drafts/leave.md").write_text("No holiday at all.")
    sources = make_sources(docs=tmp_path)

    hits = await search("How many holidays?", using=sources, since=date(2026, 3, 1))
    assert len(hits) == 4 and hits[0].url == hits[0].page.url == (tmp_path / "team notes/Leave.MD").as_uri()
    assert "Staff get 28 days of holiday." in hits[0].page.text.splitlines()
    assert "五百元" in (await search("报销上限", using=sources))[0].page.text
    assert (await search("cleaned", using=sources))[0].title == "Desks"

    assert sources.describe() == {} and sources.route("100 USD to EUR", date.today()) == []
    assert (await search("widget", "github", using=sources)).kind == "not_allowed"
    assert not (apis.calls or apis.queries or apis.seen)


async def test_a_pdf_keeps_its_page_numbers(search, make_sources, tmp_path):
    (tmp_path / "report.pdf").write_bytes(pdf_of([["The year began slowly for us."], ["Revenue rose by a tenth."]]))
    [hit] = await search("revenue", using=make_sources(docs=tmp_path))
    assert hit.page.text[hit.page.page_starts[1] :].startswith("Revenue rose")


async def test_edits_and_deletions_are_noticed(search, make_sources, tmp_path):
    for name in ("a.txt", "b.txt"):
        (tmp_path / name).write_text("The price of a licence is 5 euros.")
    sources = make_sources(docs=tmp_path)
    assert len(await search("price", using=sources)) == 2
    (tmp_path / "a.txt").write_text("The price of a licence is 12 euros.")
    (tmp_path / "b.txt").unlink()
    assert [hit.page.text for hit in await search("price", using=sources)] == ["The price of a licence is 12 euros."]


async def test_unreadable_files_are_reported_and_spoil_nothing(search, make_sources, tmp_path):
    (tmp_path / "broken.pdf").write_bytes(b"%PDF-1.7\n\x00\x01")
    with (tmp_path / "huge.txt").open("wb") as file:
        file.truncate(LARGEST_FILE + 1)
    sources = make_sources(docs=tmp_path)
    assert "broken.pdf" in (await search("price", using=sources)).detail
    (tmp_path / "a.txt").write_text("The price of a licence is 5 euros.")
    assert len(await search("price", using=sources)) == 1
    assert sorted(url.rsplit("/")[-1] for url in sources.unread_files()) == ["broken.pdf", "huge.txt"]


async def test_json_and_tsv_are_read_and_every_page_is_private(search, make_sources, tmp_path):
    (tmp_path / "limits.json").write_text('{"plan": "Team", "seats": 40}')
    (tmp_path / "desks.TSV").write_text("Name\tDesk\nAnn\t12\n")
    hits = await search("seats", using=make_sources(docs=tmp_path))
    assert [hit.page.text for hit in hits] == ["plan\tTeam\nseats\t40", "Name\tDesk\nAnn\t12"]
    assert all(hit.page.private for hit in hits)


async def test_office_files_are_found_and_a_damaged_one_is_named(search, make_sources, tmp_path):
    (tmp_path / "Leave.DOCX").write_bytes(word_of("Staff get 28 days of holiday."))
    (tmp_path / "budget.xlsm").write_bytes(excel_of(Travel=[["Trip", "Cost"], ["Lisbon", (1250, '"$"#,##0')]]))
    (tmp_path / "deck.pptx").write_bytes(powerpoint_of(Roadmap="The kettle ships in March."))
    (tmp_path / "cut.docx").write_bytes(word_of("Lost")[:900])
    sources = make_sources(docs=tmp_path)
    for word, text in {"holiday": "28 days", "Lisbon": "Lisbon\t$1,250", "kettle": "ships in March"}.items():
        assert text in (await search(word, using=sources))[0].page.text
    assert "damaged or incomplete" in sources.unread_files()[(tmp_path / "cut.docx").as_uri()].detail


async def test_files_that_are_not_read_are_named_without_drowning_the_reply(search, make_sources, tmp_path):
    names = ["policy.doc", "terms.doc", "~$policy.docx", "budget.xls", "deck.odp", "Makefile", ".DS_Store"]
    for name in [*names, *(f"photo{n:03}.png" for n in range(300))]:
        (tmp_path / name).write_bytes(b"PK\x03\x04")
    (tmp_path / "gone.md").symlink_to(tmp_path / "nowhere")
    (tmp_path / "loop").symlink_to(tmp_path)
    sources = make_sources(docs=tmp_path)
    assert "holds no Markdown" in (await search("price", using=sources)).detail
    unread = {url.rsplit("/")[-1]: failure.detail for url, failure in sources.unread_files().items()}
    assert set(unread) == {*names, "gone.md", "loop", "photo000.png"} - {"~$policy.docx", ".DS_Store"}
    assert unread["budget.xls"] == ".xls files are not read; save as .xlsx"
    assert unread["photo000.png"].endswith("likewise 299 more: photo001.png, photo002.png, photo003.png, …")


@given(st.lists(st.sampled_from([".docx", ".pdf", *(f".x{n}" for n in range(20))]), max_size=60))
def test_the_account_of_unread_files_is_short_and_counts_every_one(suffixes):
    failures = {Path(f"/d/f{n}{end}"): Failure(kind="unsupported", detail=end) for n, end in enumerate(suffixes)}
    entries = summarise_failures(Path("/d"), failures)
    counted = sum(int(n) for failure in entries.values() for n in re.findall(r"(\d+) (?:more|other)", failure.detail))
    assert len(entries) <= MAX_LISTED and counted + len(entries.keys() - {"file:///d"}) == len(suffixes)


async def test_matching_files_that_were_not_searched_get_a_note(search, make_sources, tmp_path):
    for number in range(12):
        (tmp_path / f"{number}.txt").write_text(f"Invoice {number} was paid.")
    sources = make_sources(docs=tmp_path)
    assert "only the best 10" in (await search("invoice", using=sources))[0].note
    assert (await search("invoice 7", using=sources))[0].note == ""


async def test_a_missing_or_empty_folder_is_named(search, make_sources, tmp_path):
    assert "no folder" in (await search("price", using=make_sources(docs=tmp_path / "gone"))).detail
    assert "holds no Markdown" in (await search("price", using=make_sources(docs=tmp_path))).detail


def test_a_long_document_is_indexed_whole():
    text = "holiday allowance " * (PIECE // 8) + "zebra"
    assert all_terms(text) == terms(text)
