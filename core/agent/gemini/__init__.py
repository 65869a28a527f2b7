"""The planner that Gemini leads. Importing it does not import the SDK."""
