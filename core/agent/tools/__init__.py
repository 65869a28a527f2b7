"""What a planner can do."""
