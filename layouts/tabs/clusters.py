"""The Groups tab's card for finding and naming clusters."""

from dash import html
from dash.development.base_component import Component

from layouts.components import cards, settings
from layouts.components.controls import Child, export_button, hint, row, view_button
from pca_core.groups.cluster_count import MOST_SUGGESTED
from pca_dashboard.model.analysis import Analysis
from pca_dashboard.model.groups import clustering
from pca_dashboard.results.groups import clusters

CLUSTERS = (
    "Ward's method merges the nearest samples on the kept components, and k-means then refines the "
    "clusters. Any data can be split into clusters, so a number is suggested only if it fits clearly better "
    "than it would for data without clusters, and if the density of samples dips between them. The "
    "silhouette, up to 1, says how much nearer samples are to their own cluster than to the next."
)
NO_GROUPS = (
    "This table has no groups. To compare some, choose clusters, or draw around some points and name them."
)
# The lowest mean silhouette for each verdict, after Kaufman and Rousseeuw.
SILHOUETTES = {0.7: "well apart", 0.5: "fairly well apart", 0.25: "touching", -1: "overlapping"}


def advice(analysis: Analysis) -> clustering.Advice | None:
    """Return the advice on the number of clusters, or None while it is being computed."""
    return analysis.if_ready(lambda analysis: clustering.advice(analysis.fit, analysis.k))


def clusters_card(analysis: Analysis) -> Component:
    """Draw the card that suggests a number of clusters, sets that number, and names the clusters."""
    view, found = analysis.view, advice(analysis)
    suggested = found.count if found else 0
    counts = {0: "None"} | {n: str(n) for n in range(2, min(MOST_SUGGESTED, len(analysis.x) - 1) + 1)}
    take = view_button(f"Use {suggested}", {"clusters": suggested}, name="clusters", className="primary")
    return cards.card(
        "Find clusters",
        html.P(found.text if found else "Looking for clusters…", id="cluster-advice"),
        row(
            settings.menu(view, "clusters", "Clusters", counts),
            take if suggested not in (0, view.clusters) else None,
            export_button("members.csv", "Members as CSV") if view.clusters else None,
        ),
        *(_silhouette_and_names(analysis) if view.clusters else []),
        None if analysis.columns.categorical else hint(NO_GROUPS),
        about=CLUSTERS,
        id="clusters",
    )


def _silhouette_and_names(analysis: Analysis) -> list[Child]:
    """Say how well the clusters are separated, and draw a box for each one's name."""
    found = clusters(analysis)
    mean, n_measured = found.mean_silhouette, found.silhouette_count
    verdict = next(words for least, words in SILHOUETTES.items() if mean >= least)
    text = f"The mean silhouette is {mean:.2f}: they are {verdict}."
    if n_measured < len(analysis.x):
        text = f"The mean silhouette is {mean:.2f}, on {n_measured:,} random samples: they are {verdict}."
    names = (settings.cluster_name(analysis.view, index) for index in range(analysis.view.clusters))
    return [hint(text), row(*names)]
