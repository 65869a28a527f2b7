"""Reading what people type: uses, sizes, districts, and what is being asked."""
