"""HTTP routes that list, save, edit and delete a dataset's findings."""

import re
from dataclasses import replace
from typing import Annotated, Any

from flask import Blueprint, request
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError

from pca_data.analysis import Analysis
from pca_data.errors import NotFound, UserError
from pca_data.services import Services
from pca_data.store.findings import Finding
from pca_data.store.records import Dataset
from pca_data.validation import describe_invalid
from pca_data.view import View
from pca_server.access import Access
from pca_server.dataset_api import Reply, base_url, json_object

OneLine = Annotated[str, AfterValidator(lambda text: " ".join(text.split()))]
Paragraphs = Annotated[str, AfterValidator(lambda text: re.sub(r"\r\n?", "\n", text).strip())]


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
        fields = {name: getattr(finding, name) for name in ("id", "title", "text", "query", "chart")}
        return {**fields, "url": f"{base_url(services)}/f/{finding.id}"}

    def view_of(dataset: Dataset) -> str:
        return _drawable(Analysis(services, dataset, View.from_pairs(request.args.items(multi=True)))).query()

    @api.get("")
    def list_findings(dataset_id: str) -> Reply:
        found = services.findings.of([services.store.get(dataset_id).id])
        return {"findings": list(map(described, found))}, 200

    @api.post("")
    def save(dataset_id: str) -> Reply:
        dataset, words = owned(dataset_id), _words(Words())
        finding = services.findings.add(dataset.id, words.title, words.text, view_of(dataset), words.chart)
        return described(finding), 201

    @api.patch("/<finding_id>")
    def edit(dataset_id: str, finding_id: str) -> Reply:
        dataset = owned(dataset_id)
        old = one_of(dataset, finding_id)
        words = _words(Words(title=old.title, text=old.text, chart=old.chart))
        finding = replace(old, **words.model_dump(), query=view_of(dataset) if request.args else old.query)
        services.findings.update(finding)
        return described(finding), 200

    @api.delete("/<finding_id>")
    def delete(dataset_id: str, finding_id: str) -> tuple[str, int]:
        services.findings.delete(one_of(owned(dataset_id), finding_id))
        return "", 204

    return api


def _words(before: Words) -> Words:
    try:
        words = Words.model_validate(before.model_dump() | json_object())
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
    view = analysis.view.changed(finding="")
    analysis.check_columns()
    if analysis.table.is_distances:
        return view.of_distances()
    return view if view.tab == "distances" else view.changed(k=analysis.k)
