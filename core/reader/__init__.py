"""Reading a message: what it asks for, and the role of each figure and name in it."""
