"""The built-in planner: reads a message, edits the sheet and calls the tools."""
