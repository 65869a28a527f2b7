"""Milwaukee zoning: districts, uses, parking and dimensions."""
