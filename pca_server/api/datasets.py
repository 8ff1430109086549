"""HTTP routes that make, change and delete datasets."""

from dataclasses import asdict
from functools import partial
from typing import Any

from flask import Blueprint, request
from werkzeug.exceptions import RequestEntityTooLarge

from pca_dashboard.editing.column_roles import ColumnRoles
from pca_dashboard.editing.repeat import repeat
from pca_dashboard.errors import UserError
from pca_dashboard.view import View
from pca_server import links
from pca_server.api.access import Access, bearer
from pca_server.api.requested import requested_view
from pca_server.errors import KeyNeeded, status_of
from pca_server.services import Services
from pca_server.store.records import Dataset, Projector, Upload
from pca_server.stored import StoredView
from pca_server.uploads import intake
from pca_server.uploads.carrying import view_for_reading
from pca_server.uploads.options import parse_reading
from pca_server.uploads.picked import as_options
from pca_server.uploads.rereading import reread
from pca_server.uploads.revealing import revoke_revealing

Reply = tuple[dict[str, Any], int]  # a JSON body and its HTTP status
# Each parameter that may be given several times, with the option of `Reading` that takes its values.
LISTS = {
    "ignore": "ignore",
    "missing_code": "missing_codes",
    "sample_column": "sample_columns",
    "variable_column": "variable_columns",
    "value_column": "value_columns",
    "drop_row": "drop_rows",
    "zero_column": "zero_columns",
}


def routes(services: Services, access: Access) -> Blueprint:
    """Return the routes under /api that upload, read again, list and delete datasets."""
    api = Blueprint("datasets", __name__, url_prefix="/api")
    view_of = partial(requested_view, services)

    def owned(dataset_id: str) -> Dataset:
        """Return the dataset, if the request comes from its owner."""
        return access.require_owner(services.store.get(dataset_id))

    def incoming() -> intake.Incoming:
        """Return the request's body as an arriving file."""
        request.max_content_length = 1 << 62  # `intake` enforces the limit, with a sentence that names it.
        if request.mimetype == "multipart/form-data":
            raise UserError(
                "Send the file's bytes as the body, not as a form: with curl, use --data-binary @FILE."
            )
        return intake.Incoming(request.stream, request.content_length)

    def created(dataset: Dataset, view: View, **more: object) -> Reply:
        """Return the reply for a new dataset: its id, its link with this view, its notes and questions.

        A draft gets its error and the status 422. The reply also has whatever is in `more`.
        """
        reply: dict[str, Any] = {
            "id": dataset.id,
            "url": f"{base_url(services)}/d/{dataset.id}?{links.write(services.store, dataset, view).query}",
            **more,
        }
        if dataset.error:
            return {"error": dataset.error, **reply}, 422
        report = services.report(dataset)
        reply["notes"] = [*services.table(dataset).notes, *report.notes]
        reply["questions"] = [
            {"kind": one.kind, "text": one.text, "label": one.label, "reading": one.reading, "keep": one.keep}
            for one in report.questions
        ]
        return reply, 201

    def read_again(old: StoredView, changes: dict[str, Any], **options: Any) -> Reply:
        """Read the file again with these changes, and reply with the view carried to the new dataset."""
        new = reread(services, old.dataset, changes, ticket=request.headers.get("X-Progress", ""), **options)
        view, lost = view_for_reading(old, new)
        return created(new, view, lost=lost)

    @api.post("/datasets")
    def upload() -> Reply:
        access.require_key(bearer())
        options: dict[str, Any] = {name: value for name, value in request.args.items() if name not in LISTS}
        options |= {
            field: request.args.getlist(name) for name, field in LISTS.items() if name in request.args
        }
        name = options.pop("name", "")
        new_rows = options.pop("new_rows", "0") == "1"
        like = services.store.get(options.pop("like")) if "like" in options else None
        reading = parse_reading(options)
        ticket = request.headers.get("X-Progress", "")
        dataset, token = intake.upload(
            services, incoming(), name, reading, like=like, new_rows=new_rows, ticket=ticket
        )
        return created(dataset, View(), owner_token=token)

    @api.post("/datasets/<dataset_id>/readings")
    def add_reading(dataset_id: str) -> Reply:
        shown = view_of(owned(dataset_id))
        return read_again(shown, as_options(shown, json_object()))

    @api.post("/datasets/<dataset_id>/readings/<other_id>")
    def carry_view(dataset_id: str, other_id: str) -> Reply:
        """Carry the query's view to another reading that exists already.

        The page needs this when its view has changed while the file was being read.
        """
        dataset = owned(dataset_id)
        other = services.store.get(other_id)
        if other.upload != dataset.upload:
            raise UserError("That dataset is a reading of another file.")
        view, lost = view_for_reading(view_of(dataset), other)
        return created(other, view, lost=lost)

    @api.post("/datasets/<dataset_id>/repeat")
    def repeat_view(dataset_id: str) -> Reply:
        """Repeat on this dataset the view in the query, which is a view of the body's `earlier` dataset."""
        dataset = owned(dataset_id)
        body = json_object()
        earlier_id = body.get("earlier")
        token = body.get("earlier_token", "")
        if not (isinstance(earlier_id, str) and isinstance(token, str)):
            raise UserError("Give the earlier dataset's id as “earlier”.")
        earlier = view_of(services.store.get(earlier_id))
        known = ColumnRoles(earlier.analysis, access.owns(token, earlier.dataset)).roles
        found = repeat(earlier.analysis, StoredView(services, dataset, View()).analysis, known)
        comparison = {
            "added": found.added,
            "missing": found.missing,
            "components": list(map(asdict, found.components)),
        }
        reply, _ = created(dataset, found.view, lost=found.lost, **comparison)
        return reply, 200

    @api.post("/datasets/<dataset_id>/sample-sheet")
    def add_sample_sheet(dataset_id: str) -> Reply:
        old = view_of(owned(dataset_id), "sheet", "column")
        changes = {
            "sample_sheet": request.args.get("sheet"),
            "sample_sheet_column": request.args.get("column"),
        }
        return read_again(old, changes, sample_sheet=incoming())

    @api.delete("/datasets/<dataset_id>/sample-sheet")
    def remove_sample_sheet(dataset_id: str) -> Reply:
        return read_again(view_of(owned(dataset_id)), {"sample_sheet": None}, keep_sample_sheet=False)

    @api.patch("/datasets/<dataset_id>")
    def rename(dataset_id: str) -> Reply:
        dataset = owned(dataset_id)
        name = json_object().get("name")
        if not isinstance(name, str) or not name.strip():
            raise UserError("Give the dataset a name.")
        services.store.rename(dataset.upload, intake.clean_name(name))
        return {"name": intake.clean_name(name)}, 200

    @api.post("/datasets/<dataset_id>/revoke")
    def revoke(dataset_id: str) -> Reply:
        return {"revoked": [one.id for one in revoke_revealing(services, owned(dataset_id))]}, 200

    @api.post("/datasets/<dataset_id>/projected-by")
    def name_projector(dataset_id: str) -> Reply:
        """Record whether these new rows were projected by the first dataset's owner or by a viewer.

        The first dataset's owner must not come to own a viewer's file.
        """
        upload = owned(dataset_id).upload
        token = json_object().get("like_token", "")
        if not upload.parent or not isinstance(token, str):
            raise UserError("This is for new rows. Give the first dataset's owner token as “like_token”.")
        who: Projector = "owner" if access.owns(token, services.store.get(upload.parent)) else "viewer"
        services.store.set_projector(upload, who)
        return {"projected_by": who}, 200

    @api.delete("/datasets/<dataset_id>")
    def delete(dataset_id: str) -> tuple[str, int]:
        services.store.delete(owned(dataset_id).upload)
        return "", 204

    @api.get("/owned")
    def list_owned() -> Reply:
        """List the uploads that the request's token owns, in the form in which the page keeps them."""
        token = bearer()
        whole_folder = access.is_local_key(token)
        readings: dict[Upload, list[Dataset]] = {}
        for dataset in access.owned(token):
            readings.setdefault(dataset.upload, []).append(dataset)
        uploads = [
            {
                "name": upload.name,
                "token": access.local_token(upload) if whole_folder else token,
                "at": 1000 * datasets[0].created,  # milliseconds, as in JavaScript
                # The newest reading that gave a table comes first, and the drafts last.
                "ids": [one.id for one in sorted(datasets, key=lambda one: (bool(one.error), -one.created))],
                "parent": upload.parent,
            }
            for upload, datasets in readings.items()
        ]
        return {"uploads": uploads, "whole_folder": whole_folder}, 200

    @api.get("/upload-key")
    def check_key() -> Reply:
        """Say how an upload with this key would fare, so that the browser can ask before it sends a file.

        The answer itself is a 200, since browsers report any other status as an error of the page.
        """
        try:
            access.require_key(bearer())
        except KeyNeeded as error:
            return {"status": status_of(error), "error": str(error)}, 200
        return {"status": 200}, 200

    @api.get("/progress/<ticket>")
    def progress(ticket: str) -> Reply:
        return {"fraction": services.jobs.progress.read(ticket)}, 200

    return api


def base_url(services: Services) -> str:
    """Return the address from which links are made: the public URL, or else the one that was requested."""
    return services.settings.public_url or request.host_url.rstrip("/")


def json_object() -> dict[str, Any]:
    """Return the request's body, which must be a JSON object, whatever its content type says."""
    try:
        body = request.get_json(force=True, silent=True)
    except RequestEntityTooLarge:
        raise UserError(
            "That is too many columns to name one by one. Pick them by a search or a range."
        ) from None
    if not isinstance(body, dict):
        raise UserError("The request's body must be a JSON object.")
    return body
