"""Made-up towers to ask about. Each page words its fact in its own way, so a quote shows which page it came from."""

import itertools
import random
import re
from dataclasses import dataclass
from datetime import date

from bot.slack.blocks import actions
from standins.model_player import answer, call, play
from standins.web import Listing, Reply, StandinWeb, article_html

SYLLABLES = ["bar", "den", "fal", "gor", "hul", "kem", "lin", "mor", "nev", "pol", "ras", "sul", "tor", "vin", "wex"]
UNCACHED = {"Cache-Control": "no-store"}
WORDINGS = {
    "gazette": "The {name} Tower is {metres} metres tall, the city council said at its opening.\n"
    "Crowds queued from dawn to ride the lifts, and the mayor thanked the crews who worked through two winters.\n"
    "Tickets for the viewing deck go on sale next week, with a discount for people who live in the district.",
    "survey": "Our surveyors found that the {name} Tower stands {metres} metres tall from pavement to mast.\n"
    "The measurement used laser ranging from four stations, and was repeated on three calm mornings in spring.\n"
    "Settlement of the foundations was well within the tolerance that the structural engineers had allowed for.",
    "travel": "At {metres} metres tall, the {name} Tower is the first thing that visitors see from the ferry.\n"
    "Go early on a clear day, bring a warm coat for the open platform, and leave time for the cafe downstairs.\n"
    "The nearest tram stop is a short walk away, across a square that is lined with bookshops and bakeries.",
}


@dataclass
class Tower:
    name: str
    metres: int
    pages: dict[str, str]
    """Text by address."""

    @property
    def question(self):
        return f"How tall is the {self.name} Tower?"


class TowerWeb(StandinWeb):
    """Search lists a tower's own pages only, so the work for a question does not grow with the number of towers."""

    def __init__(self, seed=0, latency=0.0):
        super().__init__(latency)
        self._listed = {}
        self._dice = random.Random(seed)
        names = ["".join(parts).title() for parts in itertools.permutations(SYLLABLES, 3)]
        self._names = iter(self._dice.sample(names, len(names)))

    def add_tower(self, delay=lambda site: 0.0, needs_browser=False):
        """`delay` is asked at every request, so it may change between a run and its replay."""
        tower = Tower(next(self._names), self._dice.randrange(120, 900), {})
        for site, wording in WORDINGS.items():
            url, title = f"http://{tower.name.lower()}-{site}.example/tower", f"The {tower.name} Tower"
            text = tower.pages[url] = wording.format(name=tower.name, metres=tower.metres)
            html = article_html(title, text, shell=needs_browser and site == "travel")

            self.add_handler(url, lambda _, html=html, site=site: Reply(html, headers=UNCACHED, delay=delay(site)))
            self._listed.setdefault(tower.name.lower(), []).append(Listing(url, title, text, None))
        return tower

    def add_news(self, word, title, text):
        """An article of today that any search with this word finds."""
        url, today = f"http://{word}-news.example/today", date.today().isoformat()
        self.add(url, article_html(title, text, today))
        self._listed[word] = [Listing(url, title, text, today)]

    def searches_for(self, tower):
        return sum(tower.name in query for query in self.queries)

    def _matches(self, query):
        return [listing for word in query.lower().split() for listing in self._listed.get(word, [])]


def play_towers(seen):
    """A model that reads each of the three sites in its own parallel step, and cites them all."""
    asked = re.search(r"the (\w+) Tower", f"{seen.line('Question')} {seen.line('Earlier question')}")
    if seen.is_judge or not asked:
        return play(seen)
    name = asked[1]
    if len(seen.body["messages"]) == 1:
        goal = f"How tall is the {name} Tower?"
        return [call("search", query=f"{goal} site:{name.lower()}-{site}.example", goal=goal) for site in WORDINGS]
    if height := re.search(r"\d+ metres tall", " ".join(seen.passages[n] for n in seen.holding(name))):
        return [answer((f"The {name} Tower is {height[0]}.", seen.holding(height[0])))]
    return play(seen)


def is_answer(message):
    """Unlike progress it is never updated, and unlike a notice it has a line of small print."""
    small_print = any(block["type"] == "context" for block in message.blocks)
    return small_print and not message.earlier and not is_spinning(message)


def is_spinning(message):
    return actions.STOP in message.action_ids
