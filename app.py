"""The app, put together from the page and the server: `server` for WSGI, and `main()` for the command.

In an installed copy this module is `pca_page.app`. See hatch_build.py.
"""

import sys
from pathlib import Path
from typing import Any

from dash import Dash

from callbacks.address import Site
from callbacks.register import register_callbacks
from layouts.page import frame
from layouts.page.scripts import Dashboard
from layouts.report import report
from pca_dashboard.errors import UserError
from pca_server import command
from pca_server.api.access import Access, key_file
from pca_server.api.privacy import raise_unprinted
from pca_server.api.routes import register_routes
from pca_server.services import Services
from pca_server.settings import Settings

# gunicorn stops when a worker exits with this status. With most others it would start the worker again.
APP_FAILED_TO_LOAD = 4


def create_app(services: Services, *, on_loopback: bool = False) -> Dash:
    """Build the Dash app, with its page, its callbacks and the routes of the API.

    Only the command may set `on_loopback`, which lets anyone on this computer upload without the key.
    Under any other server the app cannot know which address is served, so uploading needs the key.
    """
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
    """Build `server` on first use, so that importing this module touches no data folder."""
    if name != "server":
        raise AttributeError(name)
    try:
        services = Services(Settings.from_environment())
    except (UserError, OSError) as error:
        print(error, file=sys.stderr, flush=True)
        sys.exit(APP_FAILED_TO_LOAD)
    services.start_maintenance()
    return globals().setdefault("server", create_app(services).server)


def main() -> None:
    """Run the command `pca-dashboard`, which is also `python app.py`."""
    command.run(create_app)


if __name__ == "__main__":
    main()
