"""What holds for every request: its guard, its size, its sub-path, and errors as JSON."""

import mimetypes
import re
from collections.abc import Iterable
from typing import Any, NoReturn

from dash import Dash
from flask import Response, jsonify, request
from werkzeug.exceptions import HTTPException, InternalServerError, RequestEntityTooLarge

from pca_core.cancellation import cancellable
from pca_dashboard.errors import NOT_UNDERSTOOD, NotFound, OutOfMemory, UserError, is_out_of_memory
from pca_server.api import datasets, exports, findings, results
from pca_server.api.access import Access
from pca_server.api.connections import SMALL_REQUEST, require_client
from pca_server.api.privacy import keep_secrets_out_of_logs, protect
from pca_server.errors import OUT_OF_MEMORY, SERVER_FAULT, Busy, Gone, KeyNeeded, status_of
from pca_server.services import Services
from pca_server.store import deletions

PAGES = re.compile(r"/(|[df]/[^/]+/?|examples/\w+)")

# Windows takes these from its registry, where .js may be text/plain; with nosniff, browsers then refuse it.
ASSET_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


def register_routes(app: Dash, services: Services, access: Access, report: exports.ReportRenderer) -> None:
    """Add the API's routes to the app, with the guards, headers and error handlers of every request."""
    server = app.server
    script_hashes = list(app.csp_hashes())
    server.config["MAX_CONTENT_LENGTH"] = SMALL_REQUEST
    server.json.ensure_ascii = False
    server.json.sort_keys = False
    server.wsgi_app = _under_prefix(
        _cancelled_with_its_client(server.wsgi_app), services.settings.path_prefix
    )
    keep_secrets_out_of_logs(server.logger)
    for extension, media_type in ASSET_TYPES.items():
        mimetypes.add_type(media_type, extension)

    server.add_url_rule("/healthz", "health", lambda: {"status": "ok"})
    server.register_blueprint(datasets.routes(services, access))
    server.register_blueprint(findings.routes(services, access))
    server.register_blueprint(results.routes(services))
    server.register_blueprint(exports.routes(services, report))

    @server.before_request
    def admit() -> None:
        """Refuse a request that is not allowed or not understood, before its route runs."""
        access.check_request()
        # Dash would unpack a compressed body, even past the limit on its size.
        if request.headers.get("Content-Encoding", "identity") != "identity":
            raise UserError("Send the request's body as it is. A .gz or .zip file needs no Content-Encoding.")
        if request.method == "POST" and not request.path.startswith("/api/"):
            _check_callback(app)

    @server.get("/api/<path:_>")
    def no_route(_: str) -> NoReturn:
        raise NotFound("The API has no such route.")

    @server.after_request
    def finish(response: Response) -> Response:
        """Give a page its true status, and every answer its protective headers."""
        if response.mimetype == "text/html" and response.status_code == 200 and not request.blueprint:
            response.status_code = _page_status(services)  # Dash answers 200 to any path.
        return protect(response, script_hashes)

    @server.errorhandler(UserError)
    def refuse(error: UserError) -> tuple[Response, int, dict[str, str]]:
        """Answer a `UserError` with its sentence and its status."""
        headers = {Busy: {"Retry-After": "3"}, KeyNeeded: {"WWW-Authenticate": "Bearer"}}
        return jsonify(error=str(error)), status_of(error), headers.get(type(error), {})

    @server.errorhandler(HTTPException)
    def fail(error: HTTPException) -> tuple[Response, int]:
        """Answer one of Flask's own refusals as JSON."""
        return jsonify(error=error.description), error.code or 500

    @server.errorhandler(InternalServerError)
    def explain(error: InternalServerError) -> tuple[Response, int]:
        """Answer for an error that nothing caught. Flask has already logged it."""
        if cause := _known_cause(error.original_exception, services):
            return jsonify(error=str(cause)), status_of(cause)
        return jsonify(error=SERVER_FAULT), 500


def _known_cause(error: BaseException | None, services: Services) -> UserError | None:
    """Return the reason for a failure, if it is one that can strike anywhere in any request."""
    if is_out_of_memory(error):
        return OutOfMemory(OUT_OF_MEMORY)
    dataset_id = (request.view_args or {}).get("dataset_id")
    if isinstance(error, FileNotFoundError) and dataset_id:
        reason = deletions.why_missing(services.store.database, dataset_id, "dataset")
        if isinstance(reason, Gone):  # The dataset's files went while the request was using them.
            return reason
    return None


def _check_callback(app: Dash) -> None:
    """Refuse a callback's request that is too large, or that names a callback which does not exist.

    Dash would answer 500 to the latter, which a page that an older version drew may well send.
    """
    if len(request.get_data()) >= SMALL_REQUEST:  # A longer chunked body is silently cut at this size.
        raise RequestEntityTooLarge
    body = request.get_json()
    if not isinstance(body, dict) or str(body.get("output")) not in app.callback_map:
        raise UserError(NOT_UNDERSTOOD)


def _page_status(services: Services) -> int:
    """Return the HTTP status for the requested page, which is 200 only if its path and its link exist."""
    if not PAGES.fullmatch(request.path):
        return 404
    try:
        if request.path.startswith("/d/"):
            services.store.get(request.path.split("/")[2])
        elif request.path.startswith("/f/"):
            services.findings.get(request.path.split("/")[2])
    except UserError as error:
        return status_of(error)
    return 200


def _cancelled_with_its_client(wsgi: Any) -> Any:
    """Wrap a WSGI app so that a request's work stops at the first checkpoint after its client has left."""

    def application(environ: dict[str, Any], start_response: Any) -> Iterable[bytes]:
        with cancellable(lambda: require_client(environ)):
            return wsgi(environ, start_response)

    return application


def _under_prefix(wsgi: Any, prefix: str) -> Any:
    """Wrap a WSGI app so that it works whether a proxy passes the sub-path on or strips it."""

    def application(environ: dict[str, Any], start_response: Any) -> Iterable[bytes]:
        path = environ.get("PATH_INFO", "")
        if prefix and (path == prefix or path.startswith(f"{prefix}/")):
            environ["PATH_INFO"] = path[len(prefix) :] or "/"
        return wsgi(environ, start_response)

    return application
