"""The built-in zoning planner."""

from .suggesting import suggestions
from .turn import plan

__all__ = ["plan", "suggestions"]
