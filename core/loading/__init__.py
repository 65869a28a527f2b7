"""Getting documents and layers onto the shelf."""
