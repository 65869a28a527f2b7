"""A story's project on the Projects page's calendar, though it is never saved."""

from core.store.projects.assessment import assess
from core.store.projects.record import ProjectRecord

from .. import services
from ..card import headline
from ..chat_state import ChatState
from ..markup import show, tag
from ..projects.calendar import calendar_view
from ..review.view import wait_for_answers


def calendar_step(chat: ChatState) -> None:
    wait_for_answers(chat)
    turn = chat.conversation.turns[-1]
    show(tag("p", turn.question, style="asked"), headline(turn.briefing))
    assessment = assess(ProjectRecord.of(chat.conversation), services.workspace())
    calendar_view(assessment.screening, has_inputs=False)
