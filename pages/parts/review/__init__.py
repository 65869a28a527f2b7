"""The Draft Review page."""
