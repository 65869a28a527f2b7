"""The zoning analysis: a whole proposal held to every rule that applies to it."""
