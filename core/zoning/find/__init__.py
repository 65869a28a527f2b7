"""One plan held to every lot in the city, by the rules of the single check."""
