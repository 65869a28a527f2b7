"""What the Library page calls things."""

from core.briefing import Domain

DOMAINS: dict[Domain, str] = {"zoning": "Milwaukee zoning", "nepa": "Forest Service NEPA"}
NOT_ALLOWED = "Only this server's administrator can change the library."


def size_text(size: int) -> str:
    return f"{size / 1e6:,.1f} MB" if size >= 1e6 else f"{max(1, round(size / 1e3))} kB"
