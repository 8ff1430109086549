"""HTTP routes that list, save, edit and delete a dataset's findings."""

import re
from typing import Annotated, Any

from flask import Blueprint, request
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError

from pca_dashboard.editing.sharing import shareable_view
from pca_dashboard.errors import NotFound, UserError
from pca_dashboard.invalid_values import describe_invalid
from pca_dashboard.model.analysis import Analysis
from pca_dashboard.view import View
from pca_server.api.access import Access
from pca_server.api.datasets import Reply, base_url, json_object
from pca_server.api.requested import requested_view
from pca_server.finding_views import finding_version, finding_view
from pca_server.services import Services
from pca_server.store.findings import Finding
from pca_server.store.records import Dataset

OneLine = Annotated[str, AfterValidator(lambda text: " ".join(text.split()))]
Paragraphs = Annotated[str, AfterValidator(lambda text: re.sub(r"\r\n?", "\n", text).strip())]

EDITED_ELSEWHERE = "This finding was edited elsewhere in the meantime, so your changes are not saved yet."


class Words(BaseModel):
    model_config = ConfigDict(extra="forbid")

    title: OneLine = Field(default="", max_length=200, title="Title")
    text: Paragraphs = Field(default="", max_length=10_000, title="Text")
    chart: str = Field(default="", pattern=r"^[a-z0-9-]{0,40}$", description="a chart's id, such as biplot")


def routes(services: Services, access: Access) -> Blueprint:
    api = Blueprint("findings", __name__, url_prefix="/api/datasets/<dataset_id>/findings")

    def owned(dataset_id: str) -> Dataset:
        return access.require_owner(services.store.get(dataset_id))

    def one_of(dataset: Dataset, finding_id: str) -> Finding:
        if (finding := services.findings.get(finding_id)).dataset != dataset.id:
            raise NotFound("That finding belongs to another dataset.")
        return finding

    def described(finding: Finding) -> dict[str, Any]:
        view = finding_view(services, finding)
        return {
            **{name: getattr(finding, name) for name in ("id", "title", "text", "chart")},
            "query": view.changed(finding="").query(),
            "version": finding_version(finding, view),
            "url": f"{base_url(services)}/f/{finding.id}",
        }

    def view_of(dataset: Dataset) -> str:
        return _drawable(requested_view(services, dataset).analysis).query()

    @api.get("")
    def list_findings(dataset_id: str) -> Reply:
        found = services.findings.of([services.store.get(dataset_id).id])
        return {"findings": list(map(described, found))}, 200

    @api.post("")
    def save(dataset_id: str) -> Reply:
        dataset, words = owned(dataset_id), _words(json_object())
        finding = services.findings.add(dataset.id, words.title, words.text, view_of(dataset), words.chart)
        return described(finding), 201

    @api.patch("/<finding_id>")
    def edit(dataset_id: str, finding_id: str) -> Reply:
        dataset = owned(dataset_id)
        old, sent = one_of(dataset, finding_id), json_object()
        version = sent.pop("version", None)  # of the finding that the edit was begun on
        changes = _words({"title": old.title, **sent}).model_dump(include=set(sent))
        if request.args:
            changes["query"] = view_of(dataset)
        is_current = version in (None, described(old)["version"])
        if is_current and (finding := services.findings.update(old.id, changes, old if version else None)):
            return described(finding), 200
        return {"error": EDITED_ELSEWHERE, "finding": described(services.findings.get(old.id))}, 409

    @api.delete("/<finding_id>")
    def delete(dataset_id: str, finding_id: str) -> tuple[str, int]:
        services.findings.delete(one_of(owned(dataset_id), finding_id))
        return "", 204

    return api


def _words(sent: dict[str, Any]) -> Words:
    try:
        words = Words.model_validate(sent)
    except ValidationError as error:
        if (problem := error.errors()[0])["type"] == "extra_forbidden":
            raise UserError(
                "A finding has a title, a text and a chart. Its view goes in the query."
            ) from None
        raise UserError(describe_invalid(problem, Words)) from None
    if not words.title:
        raise UserError("Give the finding a title.")
    return words


def _drawable(analysis: Analysis) -> View:
    """The view as the page will spell it. One that would not open is refused."""
    analysis.check_columns()
    view = shareable_view(analysis).changed(finding="")
    if analysis.table.is_distances:
        return view.of_distances()
    return view if view.tab == "distances" else view.changed(k=analysis.k)
