"""Briefings and drafts in the forms people take away."""
