"""The loop that turns a question into a briefing."""
