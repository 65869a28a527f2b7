"""The product, free of any user interface."""
