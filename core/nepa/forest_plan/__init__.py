"""Forest plan consistency: an imported plan's components, and those that bear on a project."""

from .component import Component
from .plans import components, plan_titles
from .ranking import Suggestion, bearing_on

__all__ = ["Component", "Suggestion", "bearing_on", "components", "plan_titles"]
