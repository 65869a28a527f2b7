"""Reviewing a draft EA or EIS: its requirements, citations, figures and site."""
