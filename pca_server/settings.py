"""The operator's settings, read from PCA_* environment variables."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import urlsplit

from platformdirs import user_data_path
from pydantic import BaseModel, ConfigDict, Field, ValidationError, ValidationInfo, field_validator

from pca_dashboard.errors import UserError
from pca_dashboard.limits import MB, Limits

WEB_ADDRESS = re.compile(r"https?://([\w.-]+|\[[0-9a-f:]+\])(:\d{1,5})?(/[\w~-][\w.~-]*)*", re.ASCII | re.I)
OWN_PATHS = ("api", "assets", "d", "examples", "f", "healthz")


class Settings(BaseModel):
    """The server's settings. docs/hosting.md describes each, under the name of its variable."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    data_dir: Path = Field(default_factory=lambda: user_data_path("pca-dashboard", appauthor=False))
    public_url: str = ""
    upload_key: str = Field(default="", repr=False)
    open_uploads: bool = False
    max_upload_mb: float = Field(default=1000, gt=0)
    max_storage_gb: float = Field(default=20, gt=0)
    expire_days: float | None = Field(default=None, gt=0)

    @field_validator("data_dir")
    @classmethod
    def _absolute(cls, folder: Path) -> Path:
        return folder.expanduser().absolute()

    @field_validator("public_url")
    @classmethod
    def _web_address(cls, url: str) -> str:
        """Return the public URL without a final slash. Refuse one that the app could not be served under."""
        url = url.rstrip("/")
        if url and not WEB_ADDRESS.fullmatch(url):
            raise ValueError("It should look like https://example.org/pca")
        # Behind a proxy that strips it, such a sub-path could not be told from the app's own paths.
        first = urlsplit(url).path[1:].partition("/")[0]
        if first in OWN_PATHS:
            raise ValueError(f"Its path cannot start with /{first}, which the dashboard uses itself")
        return url

    @field_validator("open_uploads")
    @classmethod
    def _not_with_a_key(cls, is_open: bool, given: ValidationInfo) -> bool:
        if is_open and given.data.get("upload_key"):
            raise ValueError("It lets anyone upload, yet PCA_UPLOAD_KEY is set. Keep one of the two")
        return is_open

    @field_validator("upload_key")
    @classmethod
    def _fits_a_header(cls, key: str) -> str:
        if not re.fullmatch(r"[!-~]*", key):
            raise ValueError("Use ASCII letters, digits and punctuation, without spaces")
        return key

    @classmethod
    def from_environment(cls, environment: Mapping[str, str] = os.environ) -> "Settings":
        """Read the settings. A blank variable counts as unset, and an invalid one raises `UserError`."""
        given = {name: environment.get(f"PCA_{name.upper()}", "").strip() for name in cls.model_fields}
        try:
            return cls.model_validate({name: value for name, value in given.items() if value})
        except ValidationError as error:
            problem = error.errors()[0]
            # Reword pydantic's message, such as "Input should be a valid number, unable to parse…".
            advice = problem["msg"].removeprefix("Value error, ").split(", unable")[0].replace("Input", "It")
            raise UserError(f"PCA_{str(problem['loc'][0]).upper()} is not valid. {advice}.") from None

    @property
    def limits(self) -> Limits:
        """The limits under which an uploaded file is read."""
        return Limits(file_bytes=int(self.max_upload_mb * MB))

    @property
    def path_prefix(self) -> str:
        """The sub-path under which visitors reach the app: "" or, say, "/pca"."""
        return urlsplit(self.public_url).path
