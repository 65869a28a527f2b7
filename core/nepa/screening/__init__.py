"""What review a project needs, and the card that says so."""
