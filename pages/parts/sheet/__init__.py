"""The sheet of facts: read back on a card, and whole as a form."""
