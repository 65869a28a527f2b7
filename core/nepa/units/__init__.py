"""A project's units: where each lies, what the map shows there, and their boundaries as files."""
