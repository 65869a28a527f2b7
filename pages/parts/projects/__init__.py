"""Saved projects: their page, and where they show on other pages."""
