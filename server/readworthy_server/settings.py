"""Every setting, declared once. Each is read from the environment as READWORTHY_<NAME>."""

from pathlib import Path
from typing import Annotated, Any
from urllib.parse import urlsplit

from platformdirs import user_data_path
from pydantic import AfterValidator, Field, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from readworthy_server.errors import ReadworthyError

PREFIX = "READWORTHY_"


class SettingsError(ReadworthyError):
    """A setting has a value that cannot be used."""


def _absolute(path: Path) -> Path:
    return path.expanduser().absolute()


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix=PREFIX, env_ignore_empty=True, frozen=True)

    home: Annotated[Path, AfterValidator(_absolute)] = Field(
        default_factory=lambda: user_data_path("readworthy"), description="Folder for all state."
    )
    host: str = Field(default="127.0.0.1", description="Address to listen on.")
    port: int = Field(default=8377, ge=1, le=65535, description="Port to listen on.")
    public_url: str | None = Field(
        default=None,
        pattern=r"^https?://[^/\s?#@]+/?$",
        description="Address at which readers reach the server, if not on loopback: `https://host[:port]`.",
    )
    broker_url: str | None = Field(
        default=None,
        pattern=r"^rediss?://",
        repr=False,
        description="Redis URL. Without it, messages travel through files in the home folder.",
    )
    scorers: int = Field(default=1, ge=0, le=64, description="Scoring workers that `serve` starts.")
    trainer: bool = Field(default=True, description="Whether `serve` starts the trainer.")
    requests_per_minute: int = Field(default=1200, ge=1, description="API requests allowed to each reader.")
    comments_per_minute: int = Field(default=60_000, ge=1, description="Comments that each reader may have scored.")
    retrain_minutes: float = Field(default=60, gt=0, description="How often the schedule considers retraining.")
    retrain_evidence: int = Field(default=50, ge=1, description="New pieces of evidence that make it retrain.")
    market_minutes: float = Field(default=360, gt=0, description="How often unresolved markets are refreshed.")
    manifold_url: str = Field(default="https://api.manifold.markets/v0", description="Manifold's API.")
    demo: bool = Field(default=False, description="Serve the simulated forum. `readworthy demo` sets this.")

    @property
    def database_path(self) -> Path:
        return self.home / "readworthy.db"

    @property
    def models_folder(self) -> Path:
        return self.home / "models"

    @property
    def url(self) -> str:
        """Where a browser finds the server."""
        if self.public_url:
            return self.public_url.rstrip("/")
        host = "127.0.0.1" if self.host in ("0.0.0.0", "::") else self.host
        return f"http://[{host}]:{self.port}" if ":" in host else f"http://{host}:{self.port}"

    @property
    def trusted_hosts(self) -> set[str]:
        return {"localhost", "127.0.0.1", "::1", urlsplit(self.url).hostname or ""}

    def as_environment(self) -> dict[str, str]:
        """These settings as a child process reads them."""
        return {PREFIX + name.upper(): "" if value is None else str(value) for name, value in self}


def load_settings(**options: Any) -> Settings:
    """The environment's settings, overridden by those command-line options that were given."""
    try:
        return Settings(**{name: value for name, value in options.items() if value is not None})
    except ValidationError as error:
        problems = (f"{PREFIX}{str(problem['loc'][0]).upper()}: {problem['msg']}" for problem in error.errors())
        raise SettingsError("; ".join(problems)) from None
