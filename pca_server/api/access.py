"""Who may do what."""

import hmac
import ipaddress
import os
import re
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from filelock import FileLock
from flask import request

from pca_server.errors import Forbidden, KeyNeeded
from pca_server.services import Services
from pca_server.settings import Settings
from pca_server.store import layout
from pca_server.store.files import digest, sync
from pca_server.store.records import Dataset, Store, Upload, new_token

FORWARDING = ("Forwarded", "Via", "X-Real-Ip", "Cf-Connecting-Ip")


def is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return False


def key_file(settings: Settings) -> Path:
    return settings.data_dir / layout.KEY


def _stored_key(path: Path) -> str:
    with FileLock(path.with_name(layout.START_LOCK)):
        if not path.exists() or not path.read_text().strip():
            with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "w") as file:
                file.write(f"{new_token()}\n")
            sync(path)
    return path.read_text().strip()


def bearer(authorization: str | None = None) -> str:
    """The secret in an Authorization header; by default, in the current request's."""
    header = request.headers.get("Authorization", "") if authorization is None else authorization
    scheme, _, token = header.partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


def _same(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), secret.encode())


@dataclass(frozen=True, repr=False)
class Access:
    settings: Settings
    store: Store
    is_local: bool  # the app's own command serves loopback, with no public URL
    key: str  # "" where uploading needs none
    local_key: str  # owns the whole data folder; "" unless `is_local`

    @classmethod
    def of(cls, services: Services, *, on_loopback: bool) -> "Access":
        settings, store = services.settings, services.store
        is_local = on_loopback and not settings.public_url
        local_key = _stored_key(settings.data_dir / layout.LOCAL_KEY) if is_local else ""
        if settings.open_uploads or (is_local and not settings.upload_key):
            return cls(settings, store, is_local, "", local_key)
        key = settings.upload_key or _stored_key(key_file(settings))
        return cls(settings, store, is_local, key, local_key)

    def check_request(self) -> None:
        if self.is_local and not self.key:
            self._check_local()
        if request.method not in ("GET", "HEAD") and self._is_cross_site():
            raise Forbidden(
                "Requests from another site are refused. If this is your proxy, set PCA_PUBLIC_URL."
            )

    def _check_local(self) -> None:
        """Keeps out other sites, rebound names and most proxies. Some proxies leave no trace, so nothing
        that lists, reveals or deletes may rest on this."""
        host = request.headers.get("Host", "")
        forwarded = any(name in FORWARDING or name.startswith("X-Forwarded-") for name, _ in request.headers)
        # Left to its defaults, nginx adds no header and rewrites Host. Only its HTTP version gives it away.
        forwarded |= request.method != "GET" and request.environ.get("SERVER_PROTOCOL") == "HTTP/1.0"
        same_origin = request.headers.get("Origin", f"http://{host}") == f"http://{host}"
        if forwarded or not same_origin or not is_loopback(re.sub(r":\d+$", "", host).lower()):
            raise Forbidden(
                "This dashboard was started for this computer only. To reach it under another name or "
                "through a proxy, set PCA_PUBLIC_URL to that address and start it again."
            )

    def _is_cross_site(self) -> bool:
        if site := request.headers.get("Sec-Fetch-Site"):  # browsers send it only over HTTPS and to loopback
            return site not in ("same-origin", "none")
        origin = request.headers.get("Origin")
        own = (request.headers.get("Host"), urlsplit(self.settings.public_url).netloc.lower() or None)
        return origin is not None and origin.partition("://")[2] not in own

    def require_key(self, given: str) -> None:
        if self.key and not _same(given, self.key):
            if given:
                raise KeyNeeded("That is not this server's upload key.")
            raise KeyNeeded("Uploading here needs the upload key. Whoever runs this server has it.")

    def is_local_key(self, token: str) -> bool:
        return bool(self.local_key) and _same(token, self.local_key)

    def local_token(self, upload: Upload) -> str:
        """An owner's token that the local key can make again, so that no owner link need hold that key."""
        return hmac.new(
            self.local_key.encode(), f"{upload.folder} {upload.owner}".encode(), "sha256"
        ).hexdigest()[:48]

    def owns(self, token: str, dataset: Dataset) -> bool:
        """Return whether the token is the dataset's own, or that of a file whose owner projected it."""
        upload = dataset.upload
        if not token:
            return False
        local_secrets = (
            (self.local_key, self.local_token(upload)) if self.is_local and not upload.example else ()
        )
        if _same(digest(token), upload.owner) or any(_same(token, secret) for secret in local_secrets):
            return True
        parents = self.store.find("d.id = ?", upload.parent) if upload.projected_by == "owner" else []
        return any(self.owns(token, parent) for parent in parents)

    def owned(self, token: str) -> list[Dataset]:
        if self.is_local:
            candidates = self.store.find()
        else:
            own = self.store.owned_by(token)
            new_rows = [
                one for upload in {one.upload for one in own} for one in self.store.new_rows_of(upload)
            ]
            candidates = list({one.id: one for one in own + new_rows}.values())
        return [dataset for dataset in candidates if self.owns(token, dataset)]

    def require_owner(self, dataset: Dataset) -> Dataset:
        if not self.owns(bearer(), dataset):
            error = Forbidden if bearer() else KeyNeeded
            raise error(
                "Only this dataset's owner may do that. Open its owner link, or send its owner_token."
            )
        return dataset
