"""One row of the table that answers "what may I have here?"."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Limit:
    subject: str  # "Front yard"
    limit: str  # "at most 4 ft; 6 ft if it is ornamental metal"
    citation: str
