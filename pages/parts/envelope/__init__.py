"""Views of the buildable envelope."""
