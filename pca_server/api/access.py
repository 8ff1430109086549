"""Who may do what: the upload key, the owners' tokens, and the guards against other sites."""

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

# Headers that a proxy adds, beside those that start with X-Forwarded-.
FORWARDING = ("Forwarded", "Via", "X-Real-Ip", "Cf-Connecting-Ip")


def is_loopback(host: str) -> bool:
    """Return True if the host is `localhost` or an address that only this computer can reach."""
    try:
        return host == "localhost" or ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return False


def key_file(settings: Settings) -> Path:
    """Return the path of the file that holds the upload key, where the operator has set none."""
    return settings.data_dir / layout.KEY


def _stored_key(path: Path) -> str:
    """Return the key in this file. If there is none, make one that only the server's user can read."""
    with FileLock(path.with_name(layout.START_LOCK)):
        if not path.exists() or not path.read_text().strip():
            with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "w") as file:
                file.write(f"{new_token()}\n")
            sync(path)
    return path.read_text().strip()


def bearer(authorization: str | None = None) -> str:
    """Return the secret in an Authorization header, or "". By default, read the current request's."""
    header = request.headers.get("Authorization", "") if authorization is None else authorization
    scheme, _, token = header.partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


def _same(given: str, secret: str) -> bool:
    """Return True if the two are equal, in a time that tells nothing of the secret."""
    return hmac.compare_digest(given.encode(errors="replace"), secret.encode())


@dataclass(frozen=True, repr=False)
class Access:
    """A server's keys, and its rules on who may upload and who owns a dataset."""

    settings: Settings
    store: Store
    is_local: bool  # True if the app's own command serves loopback, with no public URL
    key: str  # the upload key, or "" where uploading needs none
    local_key: str  # the key that owns the whole data folder, or "" unless `is_local`

    @classmethod
    def of(cls, services: Services, *, on_loopback: bool) -> "Access":
        """Return the rules for these settings, and make the keys that they need if those do not exist yet."""
        settings, store = services.settings, services.store
        is_local = on_loopback and not settings.public_url
        local_key = _stored_key(settings.data_dir / layout.LOCAL_KEY) if is_local else ""
        if settings.open_uploads or (is_local and not settings.upload_key):
            return cls(settings, store, is_local, "", local_key)
        key = settings.upload_key or _stored_key(key_file(settings))
        return cls(settings, store, is_local, key, local_key)

    def check_request(self) -> None:
        """Raise `Forbidden` if the current request comes from where it may not."""
        if self.is_local and not self.key:
            self._check_local()
        if request.method not in ("GET", "HEAD") and self._is_cross_site():
            raise Forbidden(
                "Requests from another site are refused. If this is your proxy, set PCA_PUBLIC_URL."
            )

    def _check_local(self) -> None:
        """Refuse requests from other sites, under rebound host names, and through most proxies.

        Some proxies leave no trace, so nothing that lists, reveals or deletes may rest on this check.
        """
        host = request.headers.get("Host", "")
        forwarded = any(name in FORWARDING or name.startswith("X-Forwarded-") for name, _ in request.headers)
        # Left to its defaults, nginx adds no header and rewrites Host. Only its HTTP version gives it away.
        if request.method != "GET" and request.environ.get("SERVER_PROTOCOL") == "HTTP/1.0":
            forwarded = True
        same_origin = request.headers.get("Origin", f"http://{host}") == f"http://{host}"
        if forwarded or not same_origin or not is_loopback(re.sub(r":\d+$", "", host).lower()):
            raise Forbidden(
                "This dashboard was started for this computer only. To reach it under another name or "
                "through a proxy, set PCA_PUBLIC_URL to that address and start it again."
            )

    def _is_cross_site(self) -> bool:
        """Return True if a browser sent the current request from a page of another site."""
        # Browsers send this header only over HTTPS and to loopback. Elsewhere the origin has to tell.
        if site := request.headers.get("Sec-Fetch-Site"):
            return site not in ("same-origin", "none")
        origin = request.headers.get("Origin")
        if origin is None:
            return False
        own_hosts = [request.headers.get("Host")]
        if self.settings.public_url:
            own_hosts.append(urlsplit(self.settings.public_url).netloc.lower())
        return origin.partition("://")[2] not in own_hosts

    def require_key(self, given: str) -> None:
        """Raise `KeyNeeded` if uploading needs a key and `given` is not that key."""
        if self.key and not _same(given, self.key):
            if given:
                raise KeyNeeded("That is not this server's upload key.")
            raise KeyNeeded("Uploading here needs the upload key. Whoever runs this server has it.")

    def is_local_key(self, token: str) -> bool:
        """Return True if the token is the local key, which owns the whole data folder."""
        return bool(self.local_key) and _same(token, self.local_key)

    def local_token(self, upload: Upload) -> str:
        """Return an owner's token derived from the local key, so that no owner link need hold that key."""
        message = f"{upload.folder} {upload.owner}".encode()
        return hmac.new(self.local_key.encode(), message, "sha256").hexdigest()[:48]  # as long as any token

    def owns(self, token: str, dataset: Dataset) -> bool:
        """Return True if the token owns the dataset.

        The owner of a file also owns the new rows that they projected on it. The local key, and the token
        derived from it, own anything but an example.
        """
        upload = dataset.upload
        if not token:
            return False
        if _same(digest(token), upload.owner):
            return True
        local_key_applies = self.is_local and not upload.example
        if local_key_applies and (_same(token, self.local_key) or _same(token, self.local_token(upload))):
            return True
        if upload.projected_by != "owner":
            return False
        parents = self.store.find("d.id = ?", upload.parent)
        return any(self.owns(token, parent) for parent in parents)

    def owned(self, token: str) -> list[Dataset]:
        """Return every dataset that the token owns."""
        if self.is_local:
            candidates = self.store.find()
        else:
            own = self.store.owned_by(token)
            uploads = {dataset.upload for dataset in own}
            new_rows = [rows for upload in uploads for rows in self.store.new_rows_of(upload)]
            candidates = list({one.id: one for one in own + new_rows}.values())
        return [dataset for dataset in candidates if self.owns(token, dataset)]

    def require_owner(self, dataset: Dataset) -> Dataset:
        """Return the dataset if the current request's token owns it, and otherwise raise."""
        if not self.owns(bearer(), dataset):
            error = Forbidden if bearer() else KeyNeeded
            raise error(
                "Only this dataset's owner may do that. Open its owner link, or send its owner_token."
            )
        return dataset
