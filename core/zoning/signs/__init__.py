"""Signs and fences, held to the rules under data/zoning/signs."""
