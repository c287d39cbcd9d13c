"""The exported page in a real Chromium, with scripts on, to show that it runs none and fetches nothing."""

import pytest
from playwright.async_api import async_playwright, expect

from agent.reading.browser_setup import find_browser
from agent.reading.options import ReadingOptions
from bot.export import export_report
from tests.bot.sample_audits import AUDIT
from tests.bot.sample_reports import ATTACKS, BRIEF, COMPARISON, DEEP, FACT_CHECK, ROWS, STEPS, row, variant

PATIENCE_MS = 60_000


@pytest.fixture
async def page():
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=find_browser(ReadingOptions()))
        yield await browser.new_page(offline=True)
        await browser.close()


async def show(page, report, folder):
    name, content = export_report(report, "html")
    (folder / name).write_bytes(content)
    await page.goto((folder / name).as_uri())


async def test_a_citation_reveals_its_quote_in_context_on_a_desktop_and_a_phone(page, tmp_path):
    for width in (1280, 360):
        await page.set_viewport_size({"width": width, "height": 740})
        await show(page, COMPARISON, tmp_path)
        popup = page.locator("#quote-1")
        await expect(popup).to_be_hidden()
        await page.locator("table").get_by_label("Show quote 1").first.click()
        await expect(popup).to_be_in_viewport(ratio=1, timeout=PATIENCE_MS)
        assert await popup.locator("mark").inner_text() == ROWS[0].quote
        assert "The Free plan holds up to five people." in await popup.inner_text()
        assert await popup.get_by_text("Open the page at this quote").get_attribute("href") == ROWS[0].link
        await popup.get_by_label("Close").click()
        await expect(popup).to_be_hidden(timeout=PATIENCE_MS)


async def test_pages_fetch_nothing_run_nothing_and_never_scroll_sideways(page, tmp_path):
    attack = " ".join(ATTACKS) + "x" * 300
    hostile = variant(question=attack, answer=attack, evidence=[row(attack, title=attack, before=attack)])
    requests, messages = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: messages.append(message.text))
    await page.set_viewport_size({"width": 320, "height": 640})
    await show(page, BRIEF, tmp_path)
    assert await page.locator("img").evaluate("image => image.naturalWidth") == 1200
    for report in (COMPARISON, FACT_CHECK, DEEP, BRIEF, STEPS, hostile):
        await show(page, report, tmp_path)
        assert await page.evaluate("document.documentElement.scrollWidth") <= 320
    assert "<script>alert(1)</script>" in await page.locator(".answer").inner_text()
    assert len(requests) == 7
    assert messages == []


async def test_an_audit_s_findings_are_beside_their_claims_and_on_a_phone_below(page, tmp_path):
    for width in (1280, 360):
        await page.set_viewport_size({"width": width, "height": 740})
        await show(page, AUDIT, tmp_path)
        for number in (3, 6):
            claim, finding = [await page.locator(f"#{name}-{number}").bounding_box() for name in ("claim", "finding")]
            assert (finding["y"] >= claim["y"] + claim["height"]) == (width == 360)
            assert width == 360 or finding["x"] > claim["x"]
        assert await page.evaluate("document.documentElement.scrollWidth") <= width
