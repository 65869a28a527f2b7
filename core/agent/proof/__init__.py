"""Holding a model's prose to its evidence."""
