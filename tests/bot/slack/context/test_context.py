"""Files and threads, read with the real client from the stand-in."""

import asyncio
import json
from contextlib import asynccontextmanager
from dataclasses import replace
from urllib.parse import urlsplit

import pytest
from slack_sdk.web.async_client import AsyncWebClient
from structlog.testing import capture_logs

from agent.reading import Reader, ReadingOptions
from agent.text.messages import in_language
from bot.policy.options import PolicyOptions
from bot.slack.context.attachments import Attachments
from bot.slack.context.check_material import Materials
from bot.slack.context.discussion import MAX_MESSAGES, ThreadMessage, as_context, read_thread
from bot.slack.context.downloads import may_see_token
from bot.slack.context.run_files import RunFiles
from bot.slack.events import EVENT, Details, Interaction, QuotedText, Said
from bot.slack.handlers.app_messages import AppMessages
from bot.slack.outbox.outbox import Outbox
from bot.slack.outbox.short_replies import reply_privately
from bot.slack.parsing.message_content import content_of, file_of
from bot.slack.workspace.api import every_page
from bot.slack.workspace.identity import Identity
from bot.slack.workspace.workspace import Workspace
from standins.documents import pdf_of
from standins.office_files import excel_of, powerpoint_of, word_of
from standins.slack import ASKER, BOT, BOT_TOKEN, COLLEAGUE, GENERAL, StandinSlack
from storage import Database

CONTRACT = "The Quillon contract runs for 27 months and is worth $86,000 in all."


@pytest.fixture
def slack():
    with StandinSlack() as standin:
        yield standin


def client_of(slack):
    return AsyncWebClient(BOT_TOKEN, base_url=slack.api_url, retry_handlers=[])


@pytest.fixture
async def database(tmp_path):
    async with Database(f"sqlite:///{tmp_path}/footnote.db") as opened:
        yield opened


@pytest.fixture
async def attachments(slack):
    async with Reader(ReadingOptions()) as reader:
        yield Attachments(client_of(slack), reader)


@pytest.fixture
def workspace(slack):
    return Workspace(client_of(slack), Identity(BOT), PolicyOptions())


@pytest.fixture
def outbox(database):
    return Outbox(database)


@pytest.fixture
def materials(database, workspace, attachments, outbox):
    return Materials(database, workspace, attachments, outbox)


def files(slack, named):
    return [file_of(slack.add_file(name, data).as_json()) for name, data in named.items()]


@asynccontextmanager
async def local_server(handle):
    async with await asyncio.start_server(handle, "127.0.0.1", 0) as server:
        yield f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"


def thread_of(slack, replies):
    root = slack.workspace.post(GENERAL, COLLEAGUE, text="opening")
    for number in range(1, replies + 1):
        slack.workspace.post(GENERAL, COLLEAGUE, text=f"The tower has {number} floors in all.", thread_ts=root.ts)
    return root


def asking(text="is this true?", thread_ts="1.0", ts="1.0", **fields):
    return Said(key=ts, user=ASKER, channel=GENERAL, thread_ts=thread_ts, ts=ts, text=text, **fields)


@pytest.mark.parametrize(
    ("url", "allowed"),
    [
        ("https://files.slack.com/files-pri/T1-F1/a.pdf", True),
        ("https://files-origin.slack.com/files-pri/T1-F1/a.pdf", True),
        ("https://files.slack-gov.com/files-pri/T1-F1/a.pdf", True),
        ("http://files.slack.com/a.pdf", False),
        ("https://files.slack.com.other.example/a.pdf", False),
        ("https://files.slack.com@other.example/a.pdf", False),
        ("https://notslack.com/a.pdf", False),
        ("https://slack.com/files/../api/conversations.list", False),
        ("https://[", False),
        ("", False),
    ],
)
def test_the_token_goes_only_to_slacks_files(url, allowed):
    assert may_see_token(url, "https://slack.com/api/") == allowed


async def test_files_are_read_behind_redirects_and_from_slack_connect(slack, attachments):
    slack.downloads.grid = True
    canvas = slack.add_file("Notes", f"<h1>Deal</h1><p>{CONTRACT}</p>".encode(), "application/vnd.slack-docs")
    connect = slack.say("", channel=slack.add_channel(shared=True), files={"theirs.txt": CONTRACT.encode()})
    attached = files(slack, {"deal.pdf": pdf_of([[CONTRACT]])})
    attached += [file_of(canvas.as_json()), *content_of(slack.workspace.as_json(connect)).files]
    pages, notes = await attachments.read(attached)
    assert ([page.title for page in pages], notes) == (["deal.pdf", "Notes", "theirs.txt"], [])
    assert all(page.private and "27 months" in page.text and "<" not in page.text for page in pages)


async def test_a_redirect_to_another_host_is_followed_without_the_token(slack, attachments):
    heard = []

    async def store(reader, writer):
        heard.append(await reader.readuntil(b"\r\n\r\n"))
        writer.write(b"HTTP/1.0 200 OK\r\nContent-Type: text/plain\r\n\r\n" + CONTRACT.encode())
        writer.close()

    async with local_server(store) as url:
        slack.downloads.grid, slack.downloads.onward = True, f"{url}/signed"
        [page], _ = await attachments.read(files(slack, {"a.txt": b"-"}))
    assert page.text == CONTRACT and BOT_TOKEN.encode() not in heard[0]

    [looping] = files(slack, {"b.txt": b"-"})
    slack.downloads.onward = looping.download_url
    assert "kept redirecting" in (await attachments.read([looping]))[1][0]


async def test_a_refusal_comes_with_slacks_reason_and_the_remedy(slack, attachments):
    slack.scopes.remove("files:read")
    attached = files(slack, {"a.txt": b"text", "page.html": b"<p>The sign-in page would pass for this one.</p>"})
    attached.append(file_of(slack.add_file("theirs.txt", b"text").as_stub()))
    with capture_logs() as logged:
        pages, [note] = await attachments.read(attached)
    assert not pages and "a.txt, page.html, a file" in note
    assert all("missing_scope" in told and "files:read and reinstall" in told for told in (note, str(logged)))


async def test_downloads_and_response_addresses_go_through_slacks_proxy(slack, attachments, outbox, monkeypatch):
    asked = []

    async def copy(reader, writer):
        while data := await reader.read(1 << 16):
            writer.write(data)
        writer.close()

    async def proxy(reader, writer):
        asked.append(await reader.readline())
        onward_reader, onward_writer = await asyncio.open_connection("127.0.0.1", urlsplit(slack.url).port)
        onward_writer.write(asked[-1])
        await asyncio.gather(copy(reader, onward_writer), copy(onward_reader, writer))

    async with local_server(proxy) as url:
        monkeypatch.setenv("HTTPS_PROXY", url)
        attachments = Attachments(client_of(slack), attachments.reader)
        [page], _ = await attachments.read(files(slack, {"a.txt": CONTRACT.encode()}))
        await reply_privately(
            outbox, Interaction(key="k", response_url=slack.slash("help").payload["response_url"]), "Hello"
        )
    assert page.text == CONTRACT and slack.find(GENERAL, "Hello")
    assert [line.split()[1].split(b"/")[3] for line in asked] == [b"files", b"respond"]


async def test_every_attachment_is_read_or_named(slack, attachments):
    table = QuotedText(kind="table", text="a\tb", link="https://home.slack.com/archives/C1/p1")
    attached = [table, table.model_copy(update={"text": "c\td"}), file_of({"id": "F0", "mode": "tombstone"})]
    attached += files(slack, {"plan.odt": b"PK", **{f"{number}.txt": b"Some text." for number in range(5)}})
    pages, notes = await attachments.read(attached + attached)
    assert len({page.url for page in pages}) == 5
    assert notes == [
        "I could not read a file: it has been deleted.",
        "I could not read plan.odt: .odt files are not read; save as .docx.",
        "I read 5 attachments at a time, so I left out 3.txt, 4.txt.",
    ]


async def test_a_thread_of_2100_replies_is_read_to_its_end(slack, workspace):
    thread = await read_thread(workspace, GENERAL, thread_of(slack, 2100).ts, before="")
    context, [note] = as_context(thread.messages)
    assert (thread.gap, len(context), context[0]) == (None, MAX_MESSAGES, "opening")
    assert "2100 floors" in context[-1] and "2,101 messages" in note


async def test_a_rate_limit_is_waited_out_if_that_gives_the_whole_thread(slack, workspace):
    root = thread_of(slack, 20)
    slack.faults.limit_history(minute=1)
    thread = await read_thread(workspace, GENERAL, root.ts, before="")
    assert (len(thread.messages), thread.gap) == (21, None)
    assert sum(not call.args.get("cursor") for call in slack.calls) == 1


async def test_a_part_of_a_thread_is_never_taken_for_the_whole(slack, workspace, materials):
    root = thread_of(slack, 39)
    slack.faults.limit_history()
    material = await materials.for_message(asking(thread_ts=root.ts, ts="9.0"), "")
    assert (
        not material.text and "only the first 15 of its 40 messages. Slack refused (ratelimited)" in material.notes[0]
    )

    slack.faults.limit_history(minute=0)
    slack.fail("conversations.replies", 503, when=lambda args: args.get("cursor"))
    assert await every_page(workspace.client.conversations_replies, "messages", channel=GENERAL, ts=root.ts) is None


def test_a_long_remark_is_kept_or_its_cut_is_named():
    def messages(*lengths):
        return [ThreadMessage("x" * length, [], ours=False, to_us=False) for length in lengths]

    to_us = [
        ThreadMessage("a question", [], ours=False, to_us=True),
        ThreadMessage("an answer", [], ours=True, to_us=False),
    ]
    assert as_context(messages(3000, 5) + to_us) == (["x" * 3000, "xxxxx"], [])
    context, [note] = as_context(messages(9000, 5))
    assert len(context[0]) == 4000 and "1 long message" in note and "4,000" in note


async def test_a_fact_check_takes_every_file_and_names_what_does_not_fit(slack, materials):
    long = "".join(f"Tower {number} has nine floors.\n" for number in range(400)).encode()
    attached = Details(files=files(slack, {"a.txt": CONTRACT.encode(), "b.txt": long, "c.txt": b"It is last."}))
    material = await materials.for_message(asking(details=attached), "")
    assert material.text.startswith(f"{CONTRACT}\nTower 0") and material.text.endswith("floors.")
    assert "characters of b.txt" in material.notes[0] and "none of c.txt" in material.notes[1]
    with in_language("de"):
        assert "nichts aus c.txt" in (await materials.for_message(asking(details=attached), "")).notes[1]

    typed = await materials.for_message(asking(details=attached), "The tower has ten floors.")
    assert typed.text == "The tower has ten floors." and "not a.txt, b.txt, c.txt" in typed.notes[0]


async def test_an_apps_reply_is_checked_only_when_no_person_stated_anything(slack, materials):
    root = slack.say("How long does it run?")
    slack.say(CONTRACT, thread=root, user=slack.add_user(bot=True))
    assert (await materials.for_message(asking(thread_ts=root.ts), "")).text == CONTRACT
    slack.say("The Brindle contract runs for nine months.", thread=root, extra={"bot_id": "B2"})
    slack.say("The nightly build finished in twelve minutes.", thread=root, user=slack.add_user(bot=True))
    assert "Brindle" in (await materials.for_message(asking(thread_ts=root.ts), "")).text


@pytest.mark.parametrize(
    ("is_bot", "one_thread", "turns"), [(True, True, 1), (True, False, 5), (False, True, 6), (False, False, 21)]
)
async def test_an_app_that_answers_every_reply_soon_gets_none(slack, workspace, outbox, is_bot, one_thread, turns):
    user, heard = slack.add_user(bot=is_bot), []
    for number in range(1, 24):
        said = asking(ts=f"{number}.0", thread_ts="1.0" if one_thread else f"{number}.0", app="B1")
        admitted = await AppMessages(outbox.database, workspace, outbox).admit(said.model_copy(update={"user": user}))
        assert not (admitted and is_bot)
        heard.append(admitted or bool(await outbox.store.get(f"reply:{said.key}")))
    assert heard == [True] * turns + [False] * (23 - turns)


def test_events_stored_before_forwarded_text_moved_still_load():
    file = {"name": "a.txt", "url_private": "u", "permalink": "", "mimetype": "", "size": 1, "is_external": False}
    details = {"files": [file], "read_thread": False, "earlier_thread": None}
    said = EVENT.validate_json(json.dumps({"kind": "said", "key": "k", "text": "", "shared": "Hi", "details": details}))
    assert (said.shared, said.details.files[0].download_url) == ([QuotedText(kind="forwarded", text="Hi")], "u")
    assert EVENT.validate_json(said.model_dump_json()) == said
    assert EVENT.validate_json('{"kind": "picked", "key": "k", "text": "Hi"}').details == Details()


async def test_office_files_are_read_and_one_with_a_password_is_named(slack, attachments):
    locked = b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le")
    named = {"a.docx": word_of(CONTRACT), "b.xlsm": excel_of(Deal=[[CONTRACT]]), "c.pptx": powerpoint_of(Deal=CONTRACT)}
    pages, [note] = await attachments.read(files(slack, named | {"d.xlsx": locked}))
    assert [page.kind for page in pages] == ["document", "spreadsheet", "slides"]
    assert all(page.private and CONTRACT in page.text for page in pages)
    assert note.startswith("I could not read d.xlsx: the Office file needs a password")


async def test_a_pasted_table_and_a_forwarded_list_keep_their_shape(attachments):
    def section(text, **style):
        return {"type": "rich_text_section", "elements": [{"type": "text", "text": text, "style": style}]}

    items = [section("Sign"), section("Pay $49", strike=True)]
    steps = {"type": "rich_text_list", "style": "ordered", "offset": 3, "elements": items}
    rows = [[{"type": "raw_text", "text": text} for text in row] for row in (["Plan", "Price"], ["Pro", "$20"])]
    forwarded = {"is_share": True, "blocks": [{"type": "rich_text", "elements": [steps]}]}
    message = {"blocks": [{"type": "table", "rows": rows}], "attachments": [forwarded]}
    [table, listed], _ = await attachments.read(content_of(message).shared)
    assert table.tables[0].columns == ["Plan", "Price"]
    assert listed.text == "4. Sign\n5. [struck out: Pay $49]" and listed.blocks[1].marker == "5."


async def test_a_fact_check_takes_a_linked_file(slack, materials):
    [file] = slack.say("", files={"deal.docx": word_of(CONTRACT)}).files
    material = await materials.for_message(asking(), file.as_json()["permalink"])
    assert (material.text, material.is_private) == (CONTRACT, True)


async def test_images_and_scans_are_pictures_whose_bytes_come_when_asked_for(slack, attachments):
    named = {"chart.png": b"\x89PNG chart", "scan.pdf": pdf_of([None]), "deal.pdf": pdf_of([[CONTRACT]])}
    attached = files(slack, named | {"a.txt": b"Some text."})
    attached.append(file_of(slack.add_file("photo.heic", b"-", "image/heic").as_json()))
    assert [note.split(":")[0] for note in (await attachments.gather(attached)).notes] == [
        "I could not read chart.png, photo.heic",
        "I could not read scan.pdf",
    ]
    seeing = replace(attachments, sees_images=True)
    gathered = await seeing.gather(attached)
    assert [picture.title for picture in gathered.pictures] == ["scan.pdf", "chart.png"]
    assert gathered.notes == ["I could not read photo.heic: I cannot open this kind of image; save it as PNG or JPEG."]

    # As after a restart, only the checkpoint's JSON is at hand.
    described = json.loads(json.dumps({url: file.model_dump() for url, file in gathered.files.items()}))
    pdf, text = gathered.pages
    for each in [*gathered.pictures, pdf]:
        assert await RunFiles(seeing, described).content(each.url) == named[each.title]
    assert (await RunFiles(seeing, described).content(text.url)).kind == "unsupported"
    slack.scopes.remove("files:read")
    assert "files:read" in (await RunFiles(seeing, described).content(pdf.url)).detail


async def test_images_do_not_crowd_out_documents(slack, attachments):
    attached = files(slack, {f"{number}.png": b"-" for number in range(11)} | {"a.txt": b"Some text."})
    gathered = await replace(attachments, sees_images=True).gather(attached)
    assert (len(gathered.pictures), len(gathered.pages)) == (10, 1)
    assert gathered.notes == ["I take 10 images at a time, so I left out 10.png."]
