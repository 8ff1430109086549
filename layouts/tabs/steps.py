"""The Step by step tab: the method, on the user's own numbers."""

from collections.abc import Iterator

import plotly.graph_objects as go
from dash import html
from dash.development.base_component import Component

from layouts.components import cards, settings
from layouts.components.controls import Child, hint, slider
from layouts.context import PageContext
from layouts.figures.before_after import before_and_after
from layouts.figures.steps import Steps
from pca_core.fit import reconstruction
from pca_dashboard.exports import methods
from pca_dashboard.messages import count, listing, number, percent
from pca_dashboard.model.analysis import Analysis

PICKERS = {"first": "Across", "second": "Up"}
DIVIDED = {"none": "", "unit": " / sd", "pareto": " / √sd"}
EFFECT = (
    "The table before and after the steps in the side bar, without centring or scaling. Ordered variables "
    "show each sample as a curve; others show a histogram each. A skew near 0 is symmetric."
)
TURNING = (
    "The orange points are samples projected on the axis. They spread most when it lies along the "
    "first component of these two variables."
)


def choices(analysis: Analysis, setting: str) -> list[str]:
    """For a picker: every variable but the other picker's."""
    taken = [name for other, name in zip(PICKERS, Steps(analysis).names, strict=False) if other != setting]
    return [name for name in analysis.variables if name not in taken]


def steps(context: PageContext) -> Component:
    analysis, shown = context.analysis, Steps(context.analysis)
    p, found = len(analysis.variables), list(_steps(analysis, shown))
    pickers = [
        settings.column(setting, label, choices(analysis, setting), name)
        for (setting, label), name in zip(PICKERS.items(), shown.names, strict=False)
    ]
    about = hint(f"The pictures show two of the {p:,} variables; the numbers use all." * (p > 2))
    fills_row = len(found) == 8  # then the last two share one
    boxes = [_card(place, 6 if fills_row and place > 6 else 4, *step) for place, step in enumerate(found, 1)]
    turning = _turning(shown, analysis.view.angle, 12 if fills_row else 8) if len(shown.names) == 2 else None
    return cards.board(
        "steps-tab", _effect(analysis), cards.toolbar("step-tools", *pickers, about), *boxes, turning
    )


def _effect(analysis: Analysis) -> Child:
    if not (transforms := analysis.prepared_table.recipe.transforms):
        return None
    before, after, height = before_and_after(analysis)
    halves = cards.halves(
        cards.half("before-steps", "As read", before, height),
        cards.half("after-steps", f"After {', then '.join(one.title for one in transforms)}", after, height),
    )
    return cards.card(
        "What the steps did", cards.scrolling(halves, "Before and after"), about=EFFECT, id="effect", span=12
    )


def _steps(analysis: Analysis, shown: Steps) -> Iterator[tuple[str, go.Figure, str, str]]:
    """Each one's title, picture, formula and explanation."""
    fit, components, (n, p), k = analysis.fit, analysis.components, analysis.x.shape, analysis.k
    model, leading = fit.model, components.unrotated.name(0)
    means = listing(map(number, analysis.x[:, shown.pair].mean(axis=0)))
    text = f"Each sample is a point, with one direction for each variable. The cross is the mean, at {means}."
    done = methods.preparation(analysis) + ["Each level is a variable of 0 and 1."] * bool(model.level_counts)
    yield (
        "The prepared data" if done else "The data",
        shown.data(),
        f"X: {n:,} × {p:,}",
        " ".join([*done, text]),
    )

    text = f"Centre is off, so the cloud stays where it is. {leading} will mostly point at the mean."
    if fit.center:
        text = "Subtracting each variable's mean moves the cloud to the origin. Its shape stays the same."
    yield "Centred", shown.centred(), "X − mean" if fit.center else "X, as it is", text

    text = "Scale is off, so each variable keeps its units. Those with a large spread will count for more."
    if fit.scaling != "none":
        scales = listing(map(number, model.scale[shown.pair]))
        text = f"Dividing by {scales} evens out the spreads. Units now count for less, or for nothing."
    formulas = [f"Z = {'(X − mean)' if fit.center else 'X'}{DIVIDED[fit.scaling]}"] * bool(fit.numbers)
    if model.level_counts:
        formulas.append(f"Z = (X − q) / √{'(q n / (n − 1))' if fit.ddof else 'q'}")
        text = (
            "A level with the share q of the samples is divided by about √q, so that rare ones count for "
            "more."
        )
    yield "Scaled", shown.scaled(), ";  ".join(formulas), text

    is_standard = fit.scaling == "unit" and not model.level_counts
    kind = "cross-product" if not fit.center else "correlation" if is_standard else "covariance"
    divisor, first, share = "(n − 1)" if fit.ddof else "n", model.eigenvalues[0], model.explained_ratio[0]
    text = "Each cell says how two variables move together: blue with, orange against. "
    text += f"The whole diagonal adds up to the total, {number(first / share)}."
    yield f"The {kind} matrix", shown.matrix(), f"C = ZᵀZ / {divisor}", text

    skewed = f"Of their {p:,} dimensions you see two, so they may look skewed."
    text = "The axes V point where the cloud is longest, and are the V of the SVD Z = U S Vᵀ: "
    text += f"λ₁ = {number(model.singular_values[0])}² / {n - fit.ddof:,} = {number(first)}. "
    text += skewed if p > 2 else "They stand at right angles."
    yield "Its eigenvectors", shown.eigenvectors(), f"C V = V Λ,  VᵀV = I,  λ = s² / {divisor}", text

    text = "A sample's scores are its positions along the axes. "
    text += f"{leading} holds {percent(share)} of the {analysis.fit.quantity}, "
    text += "more than any other direction could."
    yield "Projected", shown.projected(components.unrotated), "T = Z V", text

    if components.rotated:
        text = f"The kept scores get variance 1, and {components.method} finds a turn R after which each "
        text += "variable loads on few components. Together they hold just what they did."
        yield "Rotated", shown.projected(components), "F = Tₖ / √Λₖ · R", text

    lost = percent(reconstruction.error_curve(model)[k])
    text = f"Keeping k scores and undoing the steps gives back all but {lost}. "
    text += "The residuals hold that; raise k to watch them shrink."
    if k == 0:
        text = f"With no score kept, every sample is rebuilt as {'the mean' if fit.center else 'zero'}. "
        text += "The residuals hold everything; raise k to watch them shrink."
    elif k == model.rank and model.complete:
        text = "Keeping every score and undoing the steps gives the data again, with no residual."
    yield f"Rebuilt from {count(k, 'component')}", shown.rebuilt(), "Z ≈ Tₖ Vₖᵀ", text


def _card(place: int, span: int, title: str, figure: go.Figure, formula: str, sentences: str) -> Component:
    below = html.Div([html.P(formula, className="formula"), html.P(sentences)])
    return cards.chart(f"step-{place}", f"{place}. {title}", figure, "", height=270, span=span, below=below)


def _turning(shown: Steps, angle: int, span: int) -> Component:
    control = slider("angle", "Turn the axis", 180, angle, {mark: f"{mark}°" for mark in range(0, 181, 45)})
    halves = cards.halves(
        cards.half("candidate-axis", "A candidate axis", shown.candidate_axis(), 260),
        cards.half("variance-by-angle", "What it holds", shown.variance_by_angle(), 260),
    )
    return cards.card("Find PC1 yourself", control, halves, html.P(TURNING), id="turning", span=span)
