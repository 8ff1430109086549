"""HTTP routes that list, save, edit and delete a dataset's findings."""

import re
from typing import Annotated, Any

from flask import Blueprint, request
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError

from pca_dashboard.editing.sharing import shareable_view
from pca_dashboard.errors import NotFound, UserError
from pca_dashboard.invalid_values import describe_invalid
from pca_dashboard.model import needs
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
    """The parts of a finding that a request's body may set. Its view comes from the query."""

    model_config = ConfigDict(extra="forbid")

    title: OneLine = Field(default="", max_length=200, title="Title")
    text: Paragraphs = Field(default="", max_length=10_000, title="Text")
    chart: str = Field(default="", pattern=r"^[a-z0-9-]{0,40}$", description="a chart's id, such as biplot")


def routes(services: Services, access: Access) -> Blueprint:
    """Return the routes under /api/datasets/ID/findings. Only the dataset's owner may change anything."""
    api = Blueprint("findings", __name__, url_prefix="/api/datasets/<dataset_id>/findings")

    def owned(dataset_id: str) -> Dataset:
        """Return the dataset, if the request comes from its owner."""
        return access.require_owner(services.store.get(dataset_id))

    def finding_of(dataset: Dataset, finding_id: str) -> Finding:
        """Return the finding with this id, if it belongs to the dataset."""
        finding = services.findings.get(finding_id)
        if finding.dataset != dataset.id:
            raise NotFound("That finding belongs to another dataset.")
        return finding

    def described(finding: Finding) -> dict[str, Any]:
        """Return a finding as the API gives it."""
        view = finding_view(services, finding)
        return {
            **{name: getattr(finding, name) for name in ("id", "title", "text", "chart")},
            "query": view.changed(finding="").query(),
            "version": finding_version(finding, view),
            "url": f"{base_url(services)}/f/{finding.id}",
        }

    def requested_query(dataset: Dataset) -> str:
        """Return the request's view as the query that a finding stores."""
        return _drawable_view(requested_view(services, dataset).analysis).query()

    @api.get("")
    def list_findings(dataset_id: str) -> Reply:
        found = services.findings.of([services.store.get(dataset_id).id])
        return {"findings": list(map(described, found))}, 200

    @api.post("")
    def save(dataset_id: str) -> Reply:
        dataset = owned(dataset_id)
        words = _parse_words(json_object())
        finding = services.findings.add(
            dataset.id, words.title, words.text, requested_query(dataset), words.chart
        )
        return described(finding), 201

    @api.patch("/<finding_id>")
    def edit(dataset_id: str, finding_id: str) -> Reply:
        """Change the parts that are sent. If a stale `version` is sent, answer 409 with the finding."""
        dataset = owned(dataset_id)
        old = finding_of(dataset, finding_id)
        sent = json_object()
        version = sent.pop("version", None)  # the finding's version when the edit was with_start_made
        changes = _parse_words({"title": old.title, **sent}).model_dump(include=set(sent))
        if request.args:
            changes["query"] = requested_query(dataset)
        if version in (None, described(old)["version"]):
            finding = services.findings.update(old.id, changes, expected=old if version else None)
            if finding:
                return described(finding), 200
        return {"error": EDITED_ELSEWHERE, "finding": described(services.findings.get(old.id))}, 409

    @api.delete("/<finding_id>")
    def delete(dataset_id: str, finding_id: str) -> tuple[str, int]:
        services.findings.delete(finding_of(owned(dataset_id), finding_id))
        return "", 204

    return api


def _parse_words(sent: dict[str, Any]) -> Words:
    """Return the checked title, text and chart of a request's body, or raise `UserError`."""
    try:
        words = Words.model_validate(sent)
    except ValidationError as error:
        problem = error.errors()[0]
        if problem["type"] == "extra_forbidden":
            raise UserError(
                "A finding has a title, a text and a chart. Its view goes in the query."
            ) from None
        raise UserError(describe_invalid(problem, Words)) from None
    if not words.title:
        raise UserError("Give the finding a title.")
    return words


def _drawable_view(analysis: Analysis) -> View:
    """Return the analysis's view as the page will spell it. Refuse a view that would not open."""
    analysis.check_columns()
    tab = needs.view_on_an_offered_tab(analysis).tab
    view = shareable_view(analysis).changed(finding="", tab=tab)
    # Only a PCA has a number of components to cut to its rank, and the tab of distances shows none.
    if tab != "distances" and needs.variables(analysis):
        return view.changed(k=analysis.k)
    return view
