"""Remakes the pictures in this folder from real, keyless runs: python -m docs.images.remake

The pages of examples/docs are served as a small web on loopback, and Slack is a stand-in, so no network is used.
The thread needs an emoji font, and looks best with Lato (on Debian: fonts-noto-color-emoji and fonts-lato).
"""

import io
import subprocess
import tempfile
from datetime import date, timedelta
from html import escape
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright
from rich.console import Console
from rich.terminal_theme import TerminalTheme
from rich.text import Text

from agent.reading.browser_setup import find_browser
from agent.reading.options import ReadingOptions
from docs.images import thread
from standins.deployment import COMMAND, Deployment, clean_environment
from standins.slack import StandinSlack
from standins.web import StandinWeb

HERE = Path(__file__).parent
EXAMPLES = HERE.parents[1] / "examples" / "docs"
QUESTION = "How much does the Moonkettle Classic cost?"
COLUMNS = 96
COLOURS = ["1b1f24", "f58b82", "62c987", "e5b558", "7db7f5", "c79df0", "6cc7dc", "e6e9ed"]
THEME = TerminalTheme((27, 31, 36), (230, 233, 237), [tuple(bytes.fromhex(colour)) for colour in COLOURS])
WINDOW = """<meta charset="utf-8"><style>
pre {{ width: {columns}ch; margin: 0; padding: 22px 26px; border-radius: 10px; background: #1b1f24; color: #e6e9ed;
      font: 14px/1.35 "DejaVu Sans Mono", Menlo, monospace; }}
a {{ color: inherit; text-decoration: none; }}
</style><pre>$ footnote ask "{question}"\n\n{output}</pre>"""


def publish(web: StandinWeb) -> None:
    prices = web.add("http://moonkettle.example/prices", (EXAMPLES / "prices.html").read_bytes())
    web.list_in_search(prices, "Moonkettle prices", "What the Moonkettle Classic costs")
    for url, name, days_old in (
        ("http://lunar-gazette.example/news/kettle", "launch-news.txt", 6),
        ("http://crater-times.example/news/kettle", "launch-news.txt", 5),
        ("http://teatests.example/reviews/moonkettle", "review.md", 2),
    ):
        title, *paragraphs = (EXAMPLES / name).read_text(encoding="utf-8").split("\n\n")
        text = "\n".join(" ".join(paragraph.split()) for paragraph in paragraphs)
        web.add_article(url, title.lstrip("# "), text, date.today() - timedelta(days_old))


def footnote(env: dict[str, str], *arguments: str) -> str:
    result = subprocess.run([*COMMAND, *arguments], env=env, capture_output=True, encoding="utf-8")
    if result.returncode:
        raise SystemExit(result.stdout + result.stderr[-2000:])
    return result.stdout


def ask_in_slack(web: StandinWeb) -> list[str]:
    """The question and the bot's replies, each as HTML."""
    with (
        StandinSlack() as slack,
        tempfile.TemporaryDirectory() as data,
        Deployment(data, slack.env() | web.env()),
    ):
        # A server's first answer waits for its models to load, which later ones do not.
        slack.wait_for_reply(slack.mention("Where is the Moonkettle built?"), "All evidence")
        question = slack.mention(QUESTION)
        slack.wait_for_reply(question, "All evidence")
        slack.wait_for_reply(question, "Done")
        return [thread.from_person(question.text), *(thread.from_bot(m.blocks) for m in slack.replies(question))]


def draw_thread(browser: Browser, messages: list[str]) -> None:
    page = browser.new_page(device_scale_factor=2)
    page.set_content(thread.page("general", messages))
    page.locator("main").screenshot(path=HERE / "thread.png", omit_background=True)


def draw_terminal(browser: Browser, output: str) -> None:
    console = Console(record=True, width=COLUMNS, file=io.StringIO())
    console.print(Text.from_ansi(output.rstrip()), end="")
    lines = console.export_html(theme=THEME, inline_styles=True, code_format="{code}")
    page = browser.new_page(device_scale_factor=1.5)
    page.set_content(WINDOW.format(columns=COLUMNS, question=escape(QUESTION), output=lines))
    page.locator("pre").screenshot(path=HERE / "ask.png", omit_background=True)


def draw_export(browser: Browser, report: str) -> None:
    page = browser.new_page(viewport={"width": 390, "height": 720}, device_scale_factor=1.5)
    page.set_content(report)
    page.get_by_label("Show quote 1").first.click()
    page.screenshot(path=HERE / "export.png")


def main() -> None:
    with StandinWeb() as web, tempfile.TemporaryDirectory() as data:
        publish(web)
        terminal = {"COLUMNS": str(COLUMNS), "FORCE_COLOR": "1", "NO_COLOR": "", "TERM": "xterm-256color"}
        env = clean_environment() | web.env() | terminal | {"FOOTNOTE_DATA_DIR": data, "PYTHONUTF8": "1"}
        output = footnote(env, "ask", QUESTION)
        report = footnote(env, "export", "--format", "html")
        messages = ask_in_slack(web)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_browser(ReadingOptions()))
        draw_thread(browser, messages)
        draw_terminal(browser, output)
        draw_export(browser, report)


if __name__ == "__main__":
    main()
