"""The built-in planner for NEPA questions."""

from ...briefing import ToolCall
from ...geo.atlas import Atlas
from ...geo.feature import Feature
from ..planner import Plan
from ..tool import Context


def plan(context: Context) -> Plan:
    [finding] = yield [ToolCall(name="query_rag", arguments={"query": context.question})]
    return finding


def suggestions(feature: Feature | None, atlas: Atlas) -> list[str]:
    return ["What is the page limit for an environmental assessment?"]
