"""The HTTP API: a thin shell over the agent and the store."""
