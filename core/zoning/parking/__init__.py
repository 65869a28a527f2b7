"""How many car and bicycle spaces a use needs."""
