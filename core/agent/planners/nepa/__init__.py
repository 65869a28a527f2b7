"""The built-in NEPA planner."""

from .turn import plan, suggestions

__all__ = ["plan", "suggestions"]
