"""The Step by step tab: the method, on the user's own numbers."""

from typing import NamedTuple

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

PICKERS = {"first": "Across", "second": "Up"}  # the labels of the menus that choose the two variables
DIVIDED = {"none": "", "unit": " / sd", "pareto": " / √sd"}  # how the formula of each scaling ends
EFFECT = (
    "The table before and after the steps in the side bar, without centring or scaling. With ordered "
    "variables, each sample is a curve; otherwise each variable has a histogram. A skew near 0 means a "
    "symmetric distribution."
)
TURNING = (
    "The orange points are the samples projected on the axis. Their variance is largest when the axis lies "
    "along the first component of these two variables."
)


class Explanation(NamedTuple):
    """The contents of one step's card."""

    title: str
    figure: go.Figure
    formula: str
    text: str


def choices(analysis: Analysis, setting: str) -> list[str]:
    """Return the variables that the menu "first" or "second" offers: all but the one in the other menu."""
    taken = [name for other, name in zip(PICKERS, Steps(analysis).names, strict=False) if other != setting]
    return [name for name in analysis.variables if name not in taken]


def steps(context: PageContext) -> Component:
    """Draw the Step by step tab."""
    analysis = context.analysis
    shown = Steps(analysis)
    explanations = _explanations(analysis, shown)
    # The cards stand three to a row. A seventh shares its row with the card that turns an axis. With a
    # rotation there are eight, so the last two share a row and that card gets one of its own.
    has_eight = len(explanations) == 8
    boxes = [
        _card(place, explanation, span=6 if has_eight and place > 6 else 4)
        for place, explanation in enumerate(explanations, 1)
    ]
    turning = None
    if len(shown.names) == 2:
        turning = _turning(shown, analysis.view.angle, span=12 if has_eight else 8)
    return cards.board("steps-tab", _effect(analysis), _toolbar(analysis, shown), *boxes, turning)


def _toolbar(analysis: Analysis, shown: Steps) -> Component:
    """Draw the menus that choose the two variables of the pictures."""
    pickers = [
        settings.column(setting, label, choices(analysis, setting), name)
        for (setting, label), name in zip(PICKERS.items(), shown.names, strict=False)
    ]
    p = len(analysis.variables)
    about = f"The pictures show two of the {p:,} variables; the numbers use all." if p > 2 else ""
    return cards.toolbar("step-tools", *pickers, hint(about))


def _effect(analysis: Analysis) -> Child:
    """Draw the table before and after its transforms, or return None if the view has none."""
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


def _explanations(analysis: Analysis, shown: Steps) -> list[Explanation]:
    """Return the explanation of each step of the method, in order."""
    explainers = [_data, _centring, _scaling, _matrix, _eigenvectors, _projection]
    if analysis.components.rotated:
        explainers.append(_rotation)
    return [explain(analysis, shown) for explain in [*explainers, _reconstruction]]


def _data(analysis: Analysis, shown: Steps) -> Explanation:
    """Explain the table that is fitted, and how it was prepared."""
    n, p = analysis.x.shape
    preparation = list(methods.preparation(analysis))
    if analysis.fit.model.level_counts:
        preparation.append("Each level is a variable of 0 and 1.")
    means = listing(map(number, analysis.x[:, shown.pair].mean(axis=0)))
    text = f"Each sample is a point, with one direction for each variable. The cross is the mean, at {means}."
    title = "The prepared data" if preparation else "The data"
    return Explanation(title, shown.data(), f"X: {n:,} × {p:,}", " ".join([*preparation, text]))


def _centring(analysis: Analysis, shown: Steps) -> Explanation:
    """Explain centring, or what follows from leaving it off."""
    if analysis.fit.center:
        text = "Subtracting each variable's mean moves the cloud to the origin. Its shape stays the same."
        return Explanation("Centred", shown.centred(), "X − mean", text)
    leading = analysis.components.unrotated.name(0)
    text = f"Centre is off, so the cloud stays where it is. {leading} will mostly point at the mean."
    return Explanation("Centred", shown.centred(), "X, as it is", text)


def _scaling(analysis: Analysis, shown: Steps) -> Explanation:
    """Explain how numbers are scaled and, where categories take part, how their levels are weighted."""
    fit, model = analysis.fit, analysis.fit.model
    formulas = []
    if fit.numbers:
        centred = "(X − mean)" if fit.center else "X"
        formulas.append(f"Z = {centred}{DIVIDED[fit.scaling]}")
    if model.level_counts:
        formulas.append("Z = (X − q) / √(q n / (n − 1))" if fit.ddof else "Z = (X − q) / √q")
        text = (
            "A level with the share q of the samples is divided by about √q, so that rare ones count for "
            "more."
        )
    elif fit.scaling == "none":
        text = (
            "Scale is off, so each variable keeps its units. Those with a large spread will count for more."
        )
    else:
        divisors = listing(map(number, model.scale[shown.pair]))
        text = (
            f"Dividing by {divisors} evens out the spreads, so units of measurement matter less, or not at "
            "all."
        )
    return Explanation("Scaled", shown.scaled(), ";  ".join(formulas), text)


def _matrix(analysis: Analysis, shown: Steps) -> Explanation:
    """Explain the matrix whose eigenvectors are the axes."""
    fit, model = analysis.fit, analysis.fit.model
    if not fit.center:
        title = "The cross-product matrix"
    elif fit.scaling == "unit" and not model.level_counts:
        title = "The correlation matrix"
    else:
        title = "The covariance matrix"
    total = number(model.eigenvalues[0] / model.explained_ratio[0])
    text = (
        "Each cell says how two variables vary together: blue is positive, orange negative. "
        f"The whole diagonal adds up to the total, {total}."
    )
    return Explanation(title, shown.matrix(), f"C = ZᵀZ / {_divisor(analysis)}", text)


def _eigenvectors(analysis: Analysis, shown: Steps) -> Explanation:
    """Explain the axes, and how the first eigenvalue follows from the first singular value."""
    model = analysis.fit.model
    n, p = analysis.x.shape
    singular_value, eigenvalue = number(model.singular_values[0]), number(model.eigenvalues[0])
    text = (
        "The axes V point where the cloud is longest, and are the V of the SVD Z = U S Vᵀ: "
        f"λ₁ = {singular_value}² / {n - analysis.fit.ddof:,} = {eigenvalue}. "
    )
    if p > 2:
        text += f"Of their {p:,} dimensions you see two, so they may not look perpendicular."
    else:
        text += "They are perpendicular."
    formula = f"C V = V Λ,  VᵀV = I,  λ = s² / {_divisor(analysis)}"
    return Explanation("Its eigenvectors", shown.eigenvectors(), formula, text)


def _divisor(analysis: Analysis) -> str:
    return "(n − 1)" if analysis.fit.ddof else "n"


def _projection(analysis: Analysis, shown: Steps) -> Explanation:
    """Explain the scores of the unrotated components."""
    fit, unrotated = analysis.fit, analysis.components.unrotated
    text = (
        f"A sample's scores are its positions along the axes. {unrotated.name(0)} holds "
        f"{percent(fit.model.explained_ratio[0])} of the {fit.quantity}, more than any other direction could."
    )
    return Explanation("Projected", shown.projected(unrotated), "T = Z V", text)


def _rotation(analysis: Analysis, shown: Steps) -> Explanation:
    """Explain the rotation of the kept components."""
    components = analysis.components
    text = (
        f"The kept scores get variance 1, and {components.method} finds a rotation R after which each "
        "variable loads on few components. Together they explain as much as before."
    )
    return Explanation("Rotated", shown.projected(components), "F = Tₖ / √Λₖ · R", text)


def _reconstruction(analysis: Analysis, shown: Steps) -> Explanation:
    """Explain how the table is rebuilt from k components, and what is lost."""
    fit, k = analysis.fit, analysis.k
    if k == 0:
        if fit.center:
            text = "With no score kept, every sample is rebuilt as the mean. "
        else:
            text = "With no score kept, every sample is rebuilt as zero. "
        text += "Everything is left in the residuals; raise k to watch them shrink."
    elif k == fit.model.rank and fit.model.complete:
        text = "Keeping every score and undoing the steps gives the data again, with no residual."
    else:
        lost = percent(reconstruction.error_curve(fit.model)[k])
        text = (
            f"Keeping k scores and undoing the steps gives back all but {lost}. "
            "That is left in the residuals; raise k to watch them shrink."
        )
    return Explanation(f"Rebuilt from {count(k, 'component')}", shown.rebuilt(), "Z ≈ Tₖ Vₖᵀ", text)


def _card(place: int, explanation: Explanation, span: int) -> Component:
    title, figure, formula, text = explanation
    below = html.Div([html.P(formula, className="formula"), html.P(text)])
    return cards.chart(f"step-{place}", f"{place}. {title}", figure, "", height=270, span=span, below=below)


def _turning(shown: Steps, angle: int, span: int) -> Component:
    """Draw the card in which the user turns an axis to find the direction of largest variance."""
    control = slider("angle", "Turn the axis", 180, angle, {mark: f"{mark}°" for mark in range(0, 181, 45)})
    halves = cards.halves(
        cards.half("candidate-axis", "A candidate axis", shown.candidate_axis(), 260),
        cards.half("variance-by-angle", "Variance along the axis", shown.variance_by_angle(), 260),
    )
    return cards.card("Find PC1 yourself", control, halves, html.P(TURNING), id="turning", span=span)
