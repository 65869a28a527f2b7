"""From an address as typed to a parcel."""
