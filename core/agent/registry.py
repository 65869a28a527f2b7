"""Each domain's tools and built-in planner. A tool listed here is offered to both planners."""

from ..briefing import Domain
from .planner import Planner
from .planners import nepa as nepa_planner
from .planners import zoning as zoning_planner
from .tool import Tool
from .tools import law, nepa, review, zoning

TOOLS: dict[Domain, dict[str, Tool]] = {
    "zoning": {tool.name: tool for tool in (*zoning.TOOLS, *law.TOOLS)},
    "nepa": {tool.name: tool for tool in (*nepa.TOOLS, *review.TOOLS, *law.TOOLS)},
}
BUILT_IN: dict[Domain, Planner] = {"zoning": zoning_planner.plan, "nepa": nepa_planner.plan}
SUGGESTIONS = {"zoning": zoning_planner.suggestions, "nepa": nepa_planner.suggestions}
