from io import BytesIO

import pytest

from core.agent.loop import Agent
from core.agent.tools.review import review_request
from core.nepa.review.rules import SAMPLE


@pytest.fixture(scope="session")
def sample():
    return SAMPLE.read_text(encoding="utf-8")


@pytest.fixture
def submit(fresh):
    """submit(text, question) reviews it in one conversation, with nothing imported."""
    agent = Agent(fresh)
    conversation = agent.start("nepa")

    def send(text, question=None):
        message, call = review_request(text, "draft.txt", question)
        return agent.ask(conversation, message, call=call)

    send.conversation = conversation
    send.say = lambda message: agent.ask(conversation, message)
    return send


@pytest.fixture
def as_docx():
    def save(document):
        saved = BytesIO()
        document.save(saved)
        return saved.getvalue()

    return save
