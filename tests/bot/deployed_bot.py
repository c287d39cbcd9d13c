import threading
from contextlib import ExitStack, contextmanager

from standins.deployment import Deployment
from standins.kill_audit import Records
from standins.model import StandinModel
from standins.slack import StandinSlack
from standins.towers import TowerWeb, is_answer, is_spinning, play_towers


class Stage:
    """The stand-ins, and a model that can be kept from answering about a tower until the test lets it."""

    def __init__(self, stack, folder):
        self._stack, self.folder, self._held = stack, folder, {}
        self.slack = stack.enter_context(StandinSlack())
        self.slack.delivery.retry_delays = [0.5] * 100
        self.web = stack.enter_context(TowerWeb())
        self.model = stack.enter_context(StandinModel(self._play))
        stack.callback(self.release)

    def deploy(self, name="data", socket_mode=True, **settings):
        """Not started yet."""
        env = self.slack.env(socket_mode=socket_mode) | self.web.env() | self.model.env()
        bot = Deployment(self.folder / name, env | {f"FOOTNOTE_{k.upper()}": str(v) for k, v in settings.items()})
        bot.records = Records(bot)
        self._stack.callback(lambda: print(bot.log[-6000:]))
        self._stack.callback(bot.kill)
        return bot

    def ask(self, hold=False, tower=None, **where):
        """A held question stops after its pages were read. The message gets `.tower`."""
        tower = tower or self.web.add_tower()
        if hold:
            self._held[tower.name] = (threading.Event(), threading.Event())
        message = self.slack.mention(tower.question, **where)
        message.tower = tower
        return message

    def wait_until_held(self, message):
        self.slack.wait_for(self._held[message.tower.name][0].is_set, what="the model to be asked for an answer")

    def release(self, *messages):
        for name in [message.tower.name for message in messages] or list(self._held):
            self._held[name][1].set()

    def answer_to(self, message):
        """The thread's one answer, once its progress reply has come to rest."""
        self.slack.wait_for_reply(message, is_answer)
        self.slack.wait_for(lambda: not self.slack.find(message, is_spinning), what="progress to end")
        (answer,) = filter(is_answer, self.slack.replies(message))
        return answer

    def assert_answered(self, *messages):
        for message in messages:
            assert str(message.tower.metres) in self.answer_to(message).readable
            assert len(self.slack.replies(message)) <= 2

    def _play(self, seen):
        for name, (reached, released) in list(self._held.items()):
            if name in seen.line("Question") and len(seen.body["messages"]) > 1:
                reached.set()
                released.wait(300)
        return play_towers(seen)


@contextmanager
def staged(folder):
    with ExitStack() as stack:
        yield Stage(stack, folder)
