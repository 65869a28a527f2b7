"""The ground that a main building may stand on, and drawings of it."""
