"""A list of addresses or tax keys: read, matched to parcels, and given back with answers."""
