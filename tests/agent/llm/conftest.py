import pytest

from agent.host import NoSharedBudget
from agent.llm.chat import Prompt
from agent.llm.connect import connect_models
from agent.llm.metering import Meter
from agent.llm.options import ModelOptions
from standins.model import KEY, StandinModel


@pytest.fixture(scope="session")
def running_model():
    with StandinModel() as model:
        yield model


@pytest.fixture
def model(running_model):
    running_model.reset()
    return running_model


@pytest.fixture
async def connect(model):
    """Models at the stand-in: on OpenAI's APIs if `openai_model` is given, else on the Messages API."""
    opened = []

    def connect(**options):
        usual = {"anthropic_api_key": KEY, "anthropic_base_url": model.url}
        usual |= {"openai_api_key": KEY, "openai_base_url": f"{model.url}/v1"}
        opened.append(connect_models(ModelOptions(**usual | options)))
        return opened[-1]

    yield connect
    for models in opened:
        await models.close()


@pytest.fixture
def meter():
    return Meter(NoSharedBudget(), "test", 5)


@pytest.fixture
def prompt():
    def prompt(text="When did the Harlow Bridge open?", **more):
        return Prompt([{"role": "user", "content": [{"type": "text", "text": text}]}], **more)

    return prompt
