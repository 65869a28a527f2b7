"""Which uses are allowed where, and what people call them."""
