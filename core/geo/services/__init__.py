"""Asking the publishers' map services."""
