"""Builds the app from its settings: `server` for WSGI, and `main()` for the command."""

import argparse
import sys
import threading
import time
import webbrowser
from pathlib import Path
from typing import Any

from dash import Dash

from callbacks.address import Site
from callbacks.register import register_callbacks
from layouts.page import frame
from layouts.page.scripts import Dashboard
from layouts.report import report
from pca_dashboard.errors import UserError
from pca_dashboard.messages import count
from pca_dashboard.table import Reading
from pca_server.api import serving
from pca_server.api.access import Access, bearer, is_loopback, key_file
from pca_server.api.privacy import raise_unprinted
from pca_server.api.routes import register_routes
from pca_server.errors import OUT_OF_MEMORY
from pca_server.services import Services
from pca_server.settings import Settings
from pca_server.store import layout
from pca_server.store.backup import back_up
from pca_server.uploads import intake

EVERY_ADDRESS = {"0.0.0.0": "127.0.0.1", "::": "::1"}  # each with the one that this computer opens


def create_app(services: Services, *, on_loopback: bool = False) -> Dash:
    """`on_loopback` is for the command alone: under any other server, uploading needs the key."""
    settings = services.settings
    access = Access.of(services, on_loopback=on_loopback)
    if access.key and not settings.upload_key:
        print(f"The upload key is in {key_file(settings)}", file=sys.stderr, flush=True)
    app = Dashboard(
        "pca_dashboard",
        title="PCA Dashboard",
        update_title=None,
        assets_folder=str(Path(__file__).absolute().with_name("assets")),
        index_string=frame.index_template(settings),
        routes_pathname_prefix="/",
        requests_pathname_prefix=f"{settings.path_prefix}/",
        prevent_initial_callbacks=True,
        compress=True,
        enable_mcp=False,
        shared_storage=None,
        on_error=raise_unprinted,
        hooks={"callback_resolved": "pca.callbackResolved"},
    )
    app.layout = frame.frame()
    app.validation_layout = frame.validation_frame()  # type: ignore[assignment]
    register_callbacks(app, Site(services, access))
    register_routes(app, services, access, report)
    return app


def __getattr__(name: str) -> Any:
    """`server` is built on first use, so that importing this module touches no data folder."""
    if name != "server":
        raise AttributeError(name)
    try:
        services = Services(Settings.from_environment())
    except (UserError, OSError) as error:
        print(error, file=sys.stderr, flush=True)
        sys.exit(4)  # gunicorn stops on this status, where it would start the worker again and again
    services.start_maintenance()
    return globals().setdefault("server", create_app(services).server)


def _arguments() -> argparse.Namespace:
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


def _serve(services: Services, arguments: argparse.Namespace) -> None:
    settings, host = services.settings, arguments.host
    app = create_app(services, on_loopback=is_loopback(host))
    access = Access.of(services, on_loopback=is_loopback(host))

    def admit(authorization: str, size: int) -> None:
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
    page, token = _opened(services, arguments.file) if arguments.file else ("/", "")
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
    host = EVERY_ADDRESS.get(host, host).strip("[]")
    home = settings.public_url or f"http://{f'[{host}]' if ':' in host else host}:{port}"
    return home + page + (token and f"#owner={token}")


def _opened(services: Services, path: Path) -> tuple[str, str]:
    """The page of this file, and its owner's token."""
    with path.open("rb") as file:
        size = path.stat().st_size if path.is_file() else None  # a pipe has none
        dataset, token = intake.upload(services, intake.Incoming(file, size), path.name, Reading())
    return f"/d/{dataset.id}", token


def _new_owner_link(services: Services, arguments: argparse.Namespace) -> str:
    dataset = services.store.get(arguments.owner_link)
    if dataset.upload.example:
        raise UserError("That is an example, which has no owner.")
    token = services.store.replace_owner(dataset.upload)
    return _address(services.settings, arguments.host, arguments.port, f"/d/{dataset.id}", token)


def _list(services: Services) -> None:
    datasets = services.store.find()
    for dataset in datasets:
        day = time.strftime("%Y-%m-%d", time.localtime(dataset.created))
        kind = " (draft)" if dataset.error else " (example)" if dataset.upload.example else ""
        kind += " (new rows)" if dataset.upload.parent else ""
        print(f"{dataset.id}  {day}  {dataset.bytes / 1e6:9.2f} MB  {dataset.upload.name}{kind}")
    if not datasets:
        print(f"Nothing is stored in {services.settings.data_dir}.", file=sys.stderr)


def main() -> None:
    arguments = _arguments()
    try:
        settings = Settings.from_environment()
        if arguments.backup and not layout.is_store(settings.data_dir):  # or an empty backup would pass
            raise UserError(f"There is no store in {settings.data_dir}. Set PCA_DATA_DIR as for the server.")
        services = Services(settings)
        if arguments.list:
            _list(services)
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
            _serve(services, arguments)
        services.stop()
    except (UserError, OSError) as error:
        sys.exit(str(error))
    except MemoryError:
        sys.exit(OUT_OF_MEMORY)


if __name__ == "__main__":
    main()
