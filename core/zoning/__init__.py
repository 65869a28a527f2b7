"""Milwaukee zoning, Chapter 295, as rules: start at `permission`, `parking` or `dimensions`."""
