"""The Step by step tab: the method, on the user's own numbers."""

import plotly.graph_objects as go
from dash import html
from dash.development.base_component import Component

from layouts.components import cards, settings
from layouts.components.controls import hint, row, slider
from layouts.context import PageContext
from layouts.figures.steps import Steps
from pca_core import reconstruction
from pca_data.messages import count, listing, number, percent

DIVIDED = {"none": "", "unit": " / sd", "pareto": " / √sd"}


def steps(context: PageContext) -> Component:
    analysis = context.analysis
    view, model, shown = analysis.view, analysis.fit.model, Steps(analysis)
    (n, p), k, names = analysis.x.shape, analysis.k, shown.names
    divisor = "(n − 1)" if view.ddof else "n"
    kind = "cross-product" if not view.center else "correlation" if view.scaling == "unit" else "covariance"
    means = listing(number(mean) for mean in analysis.x[:, shown.pair].mean(axis=0))
    lost = reconstruction.error_curve(model)[k]
    pickers = [
        settings.column(setting, label, analysis.variables, name)
        for setting, label, name in zip(("first", "second"), ("Across", "Up"), names, strict=False)
    ]
    shadow = (
        f" Of their {p:,} dimensions you see two, so they may look skewed."
        if p > 2
        else " They stand at right angles."
    )
    return cards.board(
        "steps-tab",
        html.Div(
            row(
                *pickers,
                hint(f"The pictures show two of the {p:,} variables; the numbers use all." * (p > 2)),
            ),
            id="step-tools",
            className="toolbar",
        ),
        _step(
            1,
            "The data",
            shown.data(),
            f"X: {n:,} × {p:,}",
            "Each sample is a point, with one direction for each variable. The cross is the mean, at "
            f"{means}.",
        ),
        _step(
            2,
            "Centred",
            shown.centred(),
            "X − mean" if view.center else "X, as it is",
            "Subtracting each variable's mean moves the cloud to the origin. Its shape stays the same."
            if view.center
            else "Centre is off, so the cloud stays where it is. PC1 will mostly point at the mean.",
        ),
        _step(
            3,
            "Scaled",
            shown.scaled(),
            f"Z = {'(X − mean)' if view.center else 'X'}{DIVIDED[view.scaling]}",
            f"Dividing by {listing(number(scale) for scale in model.scale[shown.pair])} evens out the "
            "spreads. Units now count for less, or for nothing."
            if view.scale
            else (
                "Scale is off, so each variable keeps its units. Those with a large spread will count for "
                "more."
            ),
        ),
        _step(
            4,
            f"The {kind} matrix",
            shown.matrix(),
            f"C = ZᵀZ / {divisor}",
            "Each cell says how two variables move together: blue with, orange against. The whole "
            f"diagonal adds up to the total, {number(model.eigenvalues[0] / model.explained_ratio[0])}.",
        ),
        _step(
            5,
            "Its eigenvectors",
            shown.eigenvectors(),
            f"C V = V Λ,  VᵀV = I,  λ = s² / {divisor}",
            "The axes V point where the cloud is longest, and are the V of the SVD Z = U S Vᵀ: λ₁ = "
            f"{number(model.singular_values[0])}² / {n - view.ddof:,} = "
            f"{number(model.eigenvalues[0])}.{shadow}",
        ),
        _step(
            6,
            "Projected",
            shown.projected(),
            "T = Z V",
            "A sample's scores are its positions along the axes. PC1 holds "
            f"{percent(model.explained_ratio[0])} of the {analysis.fit.quantity}, more than any other "
            "direction could.",
        ),
        _step(
            7,
            f"Rebuilt from {count(k, 'component')}",
            shown.rebuilt(),
            "Z ≈ Tₖ Vₖᵀ",
            "Keeping k scores and undoing the steps gives nearly the data again. The residuals hold the "
            f"other {percent(lost)}; change k to watch them shrink.",
        ),
        _turning(shown, view.angle) if len(names) == 2 else None,
    )


def _step(place: int, title: str, figure: go.Figure, formula: str, sentences: str) -> Component:
    below = html.Div([html.P(formula, className="formula"), html.P(sentences)])
    return cards.chart(f"step-{place}", f"{place}. {title}", figure, "", height=270, span=4, below=below)


def _turning(shown: Steps, angle: int) -> Component:
    marks = {degrees: f"{degrees}°" for degrees in range(0, 181, 45)}
    charts = (
        ("candidate-axis", "A candidate axis", shown.candidate_axis()),
        ("variance-by-angle", "What it holds", shown.variance_by_angle()),
    )
    return cards.card(
        "Find PC1 yourself",
        slider("angle", "Turn the axis", 180, angle, marks),
        cards.halves(*((id, title, cards.graph(id, title, figure, 260)) for id, title, figure in charts)),
        html.P(
            "The orange points are samples projected on the axis. They spread most when it lies along the "
            "first component of these two variables."
        ),
        id="turning",
        span=8,
    )
