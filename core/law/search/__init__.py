"""Finding the provision that answers a question, or declining it."""
