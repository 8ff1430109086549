"""The command `pca-dashboard`, which serves the app or manages what is stored."""

import argparse
import sys
import threading
import time
import webbrowser
from pathlib import Path
from typing import Protocol

from dash import Dash

from pca_dashboard.errors import UserError
from pca_dashboard.messages import count
from pca_dashboard.table import Reading
from pca_server.api import serving
from pca_server.api.access import Access, bearer, is_loopback
from pca_server.errors import OUT_OF_MEMORY
from pca_server.services import Services
from pca_server.settings import Settings
from pca_server.store import layout
from pca_server.store.backup import back_up
from pca_server.store.records import Dataset
from pca_server.uploads import intake

# Each host that means "every address", with the address at which this computer can open the page.
EVERY_ADDRESS = {"0.0.0.0": "127.0.0.1", "::": "::1"}


class AppFactory(Protocol):
    """A function that builds the app. It needs the page's code, so `app.py` hands it to the command."""

    def __call__(self, services: Services, *, on_loopback: bool) -> Dash: ...


def run(create_app: AppFactory) -> None:
    """Do what the command line asks. A failure that the user can mend ends the process with a sentence."""
    arguments = _parse_arguments()
    try:
        settings = Settings.from_environment()
        # Opening the folder would make an empty store in it, whose backup would then seem to succeed.
        if arguments.backup and not layout.is_store(settings.data_dir):
            raise UserError(f"There is no store in {settings.data_dir}. Set PCA_DATA_DIR as for the server.")
        services = Services(settings)
        if arguments.list:
            _list_datasets(services)
        elif arguments.delete is not None:
            upload = services.store.get(arguments.delete).upload
            services.store.delete(upload)
            print(f"Deleted {upload.name}.")
        elif arguments.owner_link is not None:
            print(_new_owner_link(services, arguments))
        elif arguments.backup:
            copied = back_up(services.store, arguments.backup)
            print(f"Copied {count(copied, 'dataset')} to {arguments.backup}.")
        else:
            _serve(create_app, services, arguments)
        services.stop()
    except (UserError, OSError) as error:
        sys.exit(str(error))
    except MemoryError:
        sys.exit(OUT_OF_MEMORY)


def _parse_arguments() -> argparse.Namespace:
    """Return the command line's arguments. A bad one, or `--help`, ends the process."""
    parser = argparse.ArgumentParser(
        prog="pca-dashboard", description="Principal component analysis in the browser."
    )
    parser.add_argument("file", nargs="?", type=Path, metavar="FILE", help="a table to open")
    parser.add_argument("--host", default="127.0.0.1", help="the address to serve on (default: %(default)s)")
    parser.add_argument("--port", type=int, default=8050, help="default: %(default)s; 0 takes any free one")
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    manage = parser.add_mutually_exclusive_group()
    manage.add_argument("--list", action="store_true", help="list the stored datasets")
    manage.add_argument("--delete", metavar="ID", help="delete a dataset, with its file and all its readings")
    manage.add_argument(
        "--owner-link", metavar="ID", help="print a new owner link, which replaces the old one"
    )
    manage.add_argument("--backup", type=Path, metavar="FOLDER", help="copy the store; it may be in use")
    return parser.parse_args()


def _serve(create_app: AppFactory, services: Services, arguments: argparse.Namespace) -> None:
    """Print the page's address, open it in a browser, and serve until the process is interrupted."""
    settings, host = services.settings, arguments.host
    app = create_app(services, on_loopback=is_loopback(host))
    access = Access.of(services, on_loopback=is_loopback(host))

    def admit(authorization: str, size: int) -> None:
        """Refuse a large body before it has arrived, if its sender may not upload or it could not be kept."""
        # An owner may send a sample sheet without the key.
        if access.key and not access.owned(bearer(authorization)):
            access.require_key(bearer(authorization))
        intake.admit(services, size)

    try:
        if not 0 <= arguments.port <= 65535:
            raise ValueError("ports go up to 65535")
        server, port = serving.listen(app.server, host, arguments.port, admit)
    except (OSError, ValueError) as error:
        raise UserError(
            f"Cannot serve on {host}, port {arguments.port} ({error}). Choose another --host or --port."
        ) from None
    page, token = _upload_file(services, arguments.file) if arguments.file else ("/", "")
    address = _address(settings, host, port, page, access.local_key or token)
    services.start_maintenance()
    print(f"PCA Dashboard is at {address}")
    if access.local_key:
        print("That address lists and owns everything in the data folder, so keep it to yourself.")
    print(f"Data folder: {settings.data_dir}\nPress Ctrl+C to stop.", flush=True)
    if host in EVERY_ADDRESS and not settings.public_url:
        print("For links that open elsewhere, set PCA_PUBLIC_URL to this computer's address.", flush=True)
    if not arguments.no_browser:
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
    server.run()


def _address(settings: Settings, host: str, port: int, page: str, token: str) -> str:
    """Return the full address of a page. With a token, it is an owner link."""
    host = EVERY_ADDRESS.get(host, host).strip("[]")
    if ":" in host:
        host = f"[{host}]"  # A URL has an IPv6 address in brackets.
    home = settings.public_url or f"http://{host}:{port}"
    if token:
        return f"{home}{page}#owner={token}"
    return home + page


def _upload_file(services: Services, path: Path) -> tuple[str, str]:
    """Store a local file, and return the path of its page and its owner's token."""
    with path.open("rb") as file:
        size = path.stat().st_size if path.is_file() else None  # A pipe has no size.
        dataset, token = intake.upload(services, intake.Incoming(file, size), path.name, Reading())
    return f"/d/{dataset.id}", token


def _new_owner_link(services: Services, arguments: argparse.Namespace) -> str:
    """Give the dataset a new owner's token in place of the old one, and return the link that carries it."""
    dataset = services.store.get(arguments.owner_link)
    if dataset.upload.example:
        raise UserError("That is an example, which has no owner.")
    token = services.store.replace_owner(dataset.upload)
    return _address(services.settings, arguments.host, arguments.port, f"/d/{dataset.id}", token)


def _list_datasets(services: Services) -> None:
    """Print a line for each stored dataset, oldest first."""
    datasets = services.store.find()
    for dataset in datasets:
        print(_listed_line(dataset))
    if not datasets:
        print(f"Nothing is stored in {services.settings.data_dir}.", file=sys.stderr)


def _listed_line(dataset: Dataset) -> str:
    """Return a dataset's line in `--list`: its id, day, size and name, and what kind of dataset it is."""
    day = time.strftime("%Y-%m-%d", time.localtime(dataset.created))
    line = f"{dataset.id}  {day}  {dataset.bytes / 1e6:9.2f} MB  {dataset.upload.name}"
    if dataset.error:
        line += " (draft)"
    elif dataset.upload.example:
        line += " (example)"
    if dataset.upload.parent:
        line += " (new rows)"
    return line
