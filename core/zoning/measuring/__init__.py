"""Measuring lots from their outlines: one lot, or a whole city with the same code."""
