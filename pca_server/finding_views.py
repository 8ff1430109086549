"""The view that a saved finding opens with."""

import json

from pca_dashboard.editing.sharing import shareable_view
from pca_dashboard.view import View
from pca_server.services import Services
from pca_server.store.files import digest
from pca_server.store.findings import Finding
from pca_server.stored import StoredView


def finding_view(services: Services, finding: Finding) -> View:
    """Return the view that a finding opens with.

    It is cleared here, and not only as it is saved, because an earlier release saved views as they were.
    """
    view = View.from_query(finding.query).changed(finding=finding.id)
    return shareable_view(StoredView(services, services.store.get(finding.dataset), view).analysis)


def finding_version(finding: Finding, view: View) -> str:
    """Return a mark that changes with every edit of a finding that opens with this view."""
    return digest(json.dumps([finding.title, finding.text, finding.chart, view.query()]))
