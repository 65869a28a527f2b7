"""Heights, setbacks, density and the other design standards."""
