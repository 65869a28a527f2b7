"""The map: its widget, the routes it fetches from, and its script."""
