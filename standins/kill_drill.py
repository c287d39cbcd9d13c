"""Kills the real `footnote serve` at seeded random moments while Slack misbehaves, then audits every question."""

import random
import sys
import time
from contextlib import ExitStack

from standins.deployment import Deployment
from standins.kill_audit import Asked, Audit, Records
from standins.model import StandinModel
from standins.postgres import shared_postgres
from standins.slack import StandinSlack
from standins.towers import TowerWeb, play_towers

IN_FLIGHT = 4
MOST_KILLS_OF_ONE = 15
BROWSER_EVERY = 6
SIGTERM_EVERY = 10
SLACK_FAULT_RATE = 0.08


def wait_until(condition, seconds):
    deadline = time.monotonic() + seconds
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.01)


class Harness:
    def __init__(self, bot, slack, web, model, seed):
        self.bot, self.slack, self.web, self.model = bot, slack, web, model
        self.audit = Audit(slack, model, Records(bot))
        self.stop_seconds = []
        self._dice, self._latencies = random.Random(seed), random.Random(seed)
        self._channels = [slack.add_channel() for _ in range(8)]
        slack.chaos(SLACK_FAULT_RATE, seed)
        slack.delivery.retry_delays = [0.5] * 200

    def run(self, kills):
        self.bot.start()
        for number in range(1, kills + 1):
            self._work_for_a_while()
            self._end(self.bot.kill)
            self.audit.counts["kills"] += 1
            if number % SIGTERM_EVERY == 0 or number == kills:
                self.bot.start()
                self._work_for_a_while()
                self._end(self._terminate)
            self.bot.start(wait=False)
            print(f"kill {number}: {len(self.audit.asked)} asked", file=sys.stderr)
        self.slack.heal()
        wait_until(self.audit.settled, 240)
        # A double would come from the outbox, so see that empty too.
        unsent = "SELECT 1 FROM outbox WHERE status IN ('pending', 'sending')"
        wait_until(lambda: not self.audit.records.query(unsent), 90)
        self._end(self._terminate)
        return self.audit.result() | {"slowest_sigterm_seconds": round(max(self.stop_seconds), 2)}

    def _work_for_a_while(self):
        """Time is counted in requests, so that kills fall in every phase on a machine of any speed."""
        dice = self._dice
        in_start_up, requests, jitter, lose_ack = dice.random() < 0.1, dice.randint(1, 45), dice.random(), dice.random()
        if lose_ack < 0.2:
            self.slack.lose_acks()
        for _ in range(IN_FLIGHT - len(self.audit.open_questions())):
            self._ask()
        if in_start_up:
            time.sleep(jitter)
            return
        self.bot.wait_until_ready()
        wait_until(lambda: not self._overdue(), 120)
        target = self._activity() + requests
        wait_until(lambda: self._activity() >= target or self.audit.settled(), 60)
        time.sleep(jitter * 0.05)

    def _ask(self):
        number = len(self.audit.asked)
        tower = self.web.add_tower(lambda _: self._latencies.uniform(0, 0.3), number % BROWSER_EVERY == 1)
        message = self.slack.mention(tower.question, channel=self._channels[number % len(self._channels)])
        self.audit.asked.append(Asked(tower, message, self.audit.counts["kills"]))

    def _overdue(self):
        """The bot takes a run that is interrupted 25 times for the cause, so none is hounded that far."""
        kills = self.audit.counts["kills"]
        return any(kills - each.kills_before >= MOST_KILLS_OF_ONE for each in self.audit.open_questions())

    def _activity(self):
        return len(self.slack.calls) + len(self.web.seen) + len(self.web.queries) + 3 * len(self.model.requests)

    def _terminate(self):
        started = time.monotonic()
        self.audit.counts["unclean_stops"] += self.bot.stop() != 0
        self.audit.counts["sigterms"] += 1
        self.stop_seconds.append(time.monotonic() - started)

    def _end(self, how):
        family = self.bot.descendants()
        self.audit.counts["ended_with_browser_open"] += any("chrom" in command for command in family.values())
        how()
        self.audit.note_crash()
        wait_until(lambda: not self.bot.descendants(family), 30)
        if left := self.bot.descendants(family):
            print(f"left behind: {left}", file=sys.stderr)
            self.audit.counts["processes_left"] += len(left)


def measure(folder, kills, seed=1, postgres=False):
    started = time.monotonic()
    with ExitStack() as stack:
        slack, web, model = map(stack.enter_context, (StandinSlack(), TowerWeb(seed), StandinModel(play_towers, 0.1)))
        env = slack.env() | web.env() | model.env() | {"FOOTNOTE_CHANNEL_DAILY_USD": "50"}
        if postgres:
            env |= {"FOOTNOTE_DATABASE_URL": shared_postgres().new_database(), "FOOTNOTE_TAKEOVER_SECONDS": "3"}
        bot = Deployment(folder, env)
        stack.callback(bot.kill)
        result = Harness(bot, slack, web, model, seed).run(kills)
    return result | {"seed": seed, "seconds": round(time.monotonic() - started)}
