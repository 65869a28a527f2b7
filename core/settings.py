"""What the environment says, read once and passed to whoever needs it."""

from pathlib import Path
from urllib.parse import urlsplit

from platformdirs import user_data_path
from pydantic import Field, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from .errors import InputError

PROJECT_ROOT = Path(__file__).resolve().parent.parent
DATA = PROJECT_ROOT / "data"


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="SITECITE_", env_ignore_empty=True, frozen=True, populate_by_name=True
    )

    home: Path = Field(default_factory=lambda: user_data_path("sitecite", appauthor=False))
    live: bool = True
    model: str = "gemini-3.8-flash"
    # Kept apart from `home`, so that several data folders share one download.
    model_cache: Path | None = None
    mirror: str | None = None
    database_url: SecretStr | None = None
    api_token: SecretStr | None = None
    api_rate: int = Field(default=1200, ge=1)  # requests a minute from one address
    admins: str = ""
    mapbox_token: SecretStr | None = Field(default=None, validation_alias="MAPBOX_ACCESS_TOKEN")

    @field_validator("home")
    @classmethod
    def _absolute(cls, home: Path) -> Path:
        return home.expanduser().resolve()

    @classmethod
    def from_environment(cls) -> "Settings":
        try:
            return cls()
        except ValidationError as error:
            problem = error.errors()[0]
            name = str(problem["loc"][0]).upper()
            raise InputError(
                f"The setting SITECITE_{name} is not valid: {problem['msg']}."
            ) from None

    def service_url(self, url: str) -> str:
        """Where to call a publisher: `https://host/path`, or `MIRROR/host/path` if one is set."""
        if not self.mirror:
            return url
        parts = urlsplit(url)
        query = f"?{parts.query}" if parts.query else ""
        return f"{self.mirror.rstrip('/')}/{parts.netloc}{parts.path}{query}"
