"""A workspace, a small invented web and a running bot."""

import sqlite3
import threading
import uuid
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.slack.blocks import actions
from standins.apis import StandinApis
from standins.deployment import Deployment
from standins.model import StandinModel
from standins.slack import StandinSlack
from standins.web import Reply, article_html

WHEN = "When did the Harlow Bridge open?"
QUEUED = "Queued as a follow-up"
MAY_I = "May I send this to a search engine?"
WIKI = "wiki.corp"
LATELY = date.today() - timedelta(days=2)
PAGES = {
    "http://coast-herald.example/harlow-bridge": (
        "Harlow Bridge: a history",
        "The Harlow Bridge opened in 1998 after six years of work. It joins Port Ansel to the island of Skerry.\n"
        "The Harlow Bridge cost $420 million, paid mostly from tolls. Ferries stopped running the next winter.",
    ),
    "http://span-weekly.example/harlow": (
        "How the Harlow Bridge was built",
        "Engineers still study the Harlow Bridge, which opened to traffic in 1998. Its deck hangs from two pylons.\n"
        "Building the Harlow Bridge cost $420 million in all. The architect Mira Okafor designed the Harlow Bridge.",
    ),
    "http://skerry-council.example/bridge": (
        "Crossing to Skerry by the Harlow Bridge",
        "Islanders cheered when the mayor opened the Harlow Bridge in 1998. About 9,000 cars now cross it each day.\n"
        "Council accounts put the final cost of the Harlow Bridge at $420 million.",
    ),
    "http://paylo.example/pricing": (
        "Paylo pricing",
        "The price of Paylo is $12 per employee per month. Paylo includes SSO on every plan.\n"
        "Paylo support answers by phone around the clock.",
    ),
    "http://wagewise.example/pricing": (
        "Wagewise pricing",
        "The price of Wagewise is $9 per employee per month. Wagewise offers SSO on the Enterprise plan only.\n"
        "Wagewise support is by email on weekdays.",
    ),
    "http://salarix.example/pricing": (
        "Salarix pricing",
        "The price of Salarix is $15 per employee per month. Salarix runs payroll in eleven countries of Europe.",
    ),
}


def is_answer(message):
    return actions.MENU in message.action_ids


def is_progress(message):
    return actions.STOP in message.action_ids


@dataclass
class Office:
    slack: StandinSlack
    web: StandinApis
    model: StandinModel | None
    bot: Deployment
    library: Path
    log_seen: int = 0

    def answers(self, question):
        return [message for message in self.slack.replies(question) if is_answer(message)]

    def answer(self, question):
        """The first answer after this message."""
        return self.slack.wait_for_reply(question, is_answer)

    def nth_answer(self, question, number):
        return self.slack.wait_for(lambda: self.answers(question)[number - 1 :], what=f"answer {number}")[0]

    def command(self, text, **where):
        """Mention the bot and return its reply."""
        return self.slack.wait_for_reply(self.slack.mention(text, **where))

    def after(self, channel, act):
        """The bot's next message in the channel, once `act` has been done."""
        seen = len(self.slack.messages(channel))
        act()
        return self.slack.wait_for(lambda: self.slack.messages(channel)[seen:], what="a further message")[0]

    def slash(self, text, channel, **who):
        return self.after(channel, lambda: self.slack.slash(text, channel=channel, **who))

    def home(self, user):
        self.slack.open_home(user)
        return self.slack.wait_for(lambda: self.slack.home(user), what="the Home tab")

    def settle(self):
        """Until the bot has heard all that was said and has nothing left to do or send."""
        self.slack.wait_for_acks()
        busy = (
            "select 1 from inbox union all select 1 from runs where status in ('queued', 'running') "
            "union all select 1 from outbox where status in ('pending', 'sending')"
        )
        self.slack.wait_for(lambda: not self.rows(busy), what="the bot to be idle")

    def rows(self, query, *parameters):
        with closing(sqlite3.connect(self.bot.data_dir / "footnote.db", timeout=30)) as database:
            return database.execute(query, parameters).fetchall()

    def stores(self, text):
        tables = [name for (name,) in self.rows("select name from sqlite_master where type = 'table'")]
        return any(text in str(self.rows(f"select * from {table}")) for table in tables)

    def wait_until_erased(self, *words):
        self.settle()
        with suppress(AssertionError):  # The check below says where they are.
            self.slack.wait_for(lambda: not self.bot.files_holding(*words), timeout=45)
        assert not (found := self.bot.files_holding(*words)), found

    def searches_with(self, word):
        return [query for query in self.web.queries if word.lower() in query.lower()]

    def new_log(self):
        log, seen = self.bot.log, self.log_seen
        self.log_seen = len(log)
        return log[seen:]

    @contextmanager
    def held_question(self, channel, **who):
        """A question whose research stays under way until the block ends: it links to a page that does not load."""
        url, asked, released = f"http://slow-{uuid.uuid4().hex[:8]}.example/", threading.Event(), threading.Event()

        def hold(_request):
            asked.set()
            released.wait(120)
            return Reply(body=article_html("Tolls", "The toll for a car is four dollars each way.").encode())

        self.web.add_handler(url, hold)
        try:
            question = self.slack.mention(f"{WHEN} {url}", channel=channel, **who)
            self.slack.wait_for(asked.is_set, what="research to start")
            yield question
        finally:
            released.set()


@contextmanager
def open_office(folder, with_model=False, **env):
    with ExitStack() as stack:
        slack, web = stack.enter_context(StandinSlack()), stack.enter_context(StandinApis())
        model = stack.enter_context(StandinModel()) if with_model else None
        for url, (title, text) in PAGES.items():
            web.add_article(url, title, text, published=LATELY)
        env = slack.env() | web.env() | (model.env() if model else {}) | {"FOOTNOTE_INTERNAL_HOSTS": WIKI} | env
        library = Path(stack.enter_context(TemporaryDirectory())).resolve()
        env = {"FOOTNOTE_LIBRARY_DIR": str(library)} | env
        yield Office(slack, web, model, stack.enter_context(Deployment(folder, env)), library)
