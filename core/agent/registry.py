"""Each domain's tools. A tool listed here is offered to both planners."""

from ..briefing import Domain
from .tool import Tool
from .tools import law, nepa, review, zoning

TOOLS: dict[Domain, dict[str, Tool]] = {
    "zoning": {tool.name: tool for tool in (*zoning.TOOLS, *law.TOOLS)},
    "nepa": {tool.name: tool for tool in (*nepa.TOOLS, *review.TOOLS, *law.TOOLS)},
}
