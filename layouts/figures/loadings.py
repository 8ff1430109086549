"""What drives each component: loadings as bars, a heat map and curves, and the correlation circle."""

import math
from dataclasses import dataclass

import numpy as np
import plotly.graph_objects as go

from layouts.figures import style
from layouts.figures.arrows import arrows, strongest
from layouts.figures.biplot import about_rotation, equal_axes
from layouts.figures.levels import LEVELS, level_marks
from layouts.figures.style import flat
from pca_core.arrays import Indices, Matrix, Vector
from pca_dashboard.messages import fixed, number
from pca_dashboard.model.analysis import Analysis
from pca_dashboard.model.variables import relations, variable_order
from pca_dashboard.model.variables.loading_order import by_loading
from pca_dashboard.model.variables.quality import Quality

LONGEST_HEADING = 8  # letters; if a name is longer, a square matrix's columns are numbered instead
MOST_BARS = 20
MOST_ROWS, MOST_COLUMNS = 25, 10  # of a heat map that shows its numbers
MOST_CURVES = 6
CURVE_POINTS = 1500  # A curve along more variables is thinned to about this many points.
MOST_MARKED = 40  # A curve of up to this many points has a marker on each.
MOST_TICKS = 15  # names on an axis of variables
DASHES = ["solid", "dash", "dot", "dashdot", "longdash", "longdashdot"]
ASSOCIATIONS = {
    "FAMD": "r between numbers, η between a number and a category, Cramér's V between categories.",
    "MCA": "Cramér's V: 0 for unrelated categories, 1 if one determines the other.",
}
ROWS = {"PCA": "variables", "FAMD": "numbers and levels", "MCA": "levels"}
MOST_LEVELS = 36  # on the map of the levels, unless the view sets a number


@dataclass(frozen=True)
class Loadings:
    """The loadings of the leading components, with what their charts need to label them."""

    names: list[str]  # of the variables
    components: list[str]  # the components' names
    titles: list[str]  # the components' names with their explained variance
    values: Matrix  # variables × components
    rows: str  # what a caption calls the rows, such as "variables"
    # The ends of the 95% intervals, for as many components as have them.
    low: Matrix | None = None
    high: Matrix | None = None


def loadings_of(analysis: Analysis, count: int) -> Loadings:
    """Return the loadings of the first `count` components, with their intervals if those are shown."""
    components = analysis.components
    found = analysis.shown_stability()
    ends = (found.loadings_low, found.loadings_high) if found else (None, None)
    titles = [components.title(j) for j in range(count)]
    return Loadings(
        analysis.variables,
        components.names(range(count)),
        titles,
        components.loadings(range(count)),
        ROWS[analysis.fit.method],
        *ends,
    )


def largest(sizes: Vector, most: int) -> Indices:
    """Return the indices of the `most` largest sizes, the largest first."""
    return np.argsort(-sizes, kind="stable")[:most]


def _row_meta(names: list[str]) -> dict[str, object]:
    """Return the meta from which a saved figure gets the height for its rows, and their uncut names."""
    return {"rows": len(names), "row_names": style.texts(names, 120)}


def _of_all(shown: int, total: int, rows: str = "variables") -> str:
    return f"The {shown} strongest of {total:,} {rows}." if shown < total else ""


def bars(loadings: Loadings, column: int) -> go.Figure:
    """Draw one component's largest loadings as bars, with whiskers if they have intervals."""
    values, low, high = loadings.values[:, column], loadings.low, loadings.high
    shown = by_loading(loadings.values[:, [column]], MOST_BARS)
    names = [loadings.names[i] for i in shown]
    colours = [style.ACCENT if value >= 0 else style.ALERT for value in values[shown]]
    hover = "%{hovertext}: %{x:.3~g}<extra></extra>"
    trace = style.horizontal_bars(values[shown], colours, hover, hovertext=style.texts(names))
    caption = _of_all(len(shown), len(values), loadings.rows)
    if low is not None and high is not None and column < low.shape[1]:
        trace["error_x"] = style.error_bars(values[shown], low[shown, column], high[shown, column])
        caption = style.sentences(caption, "Whiskers are 95% intervals.")
    title, name = loadings.titles[column], loadings.components[column]
    words = style.text(title) if len(title) <= 20 else style.text(name, 20)  # The card has the whole name.
    xaxis = {"title": {"text": f"Loading on {words}"}, "fixedrange": True}
    return style.figure(
        [trace], caption=caption, meta=_row_meta(names), xaxis=xaxis, yaxis=style.row_axis(names)
    )


def matrix(
    values: Matrix,
    rows: list[str],
    columns: list[str],
    *,
    muted: float = 0,
    top: float = 0,
    caption: str = "",
) -> go.Figure:
    """Draw a heat map with its numbers written in the cells.

    The colours end at `top`, or at the largest size if that is 0. Cells under the share `muted` of that are
    faded.
    """
    top = top or float(np.nan_to_num(np.abs(values)).max()) or 1.0
    if 0.5 < top < 1:  # Such values are probably correlations, whose colours should end at 1.
        top = 1.0
    small = np.abs(values) < muted * top
    y, x = np.indices(values.shape).reshape(2, -1)
    inks = np.where(small, "#8791a0", np.where(np.abs(values) > 0.65 * top, "white", style.INK))
    row_texts, column_texts = style.texts(rows), style.texts(columns)
    hover = [
        [f"{row}<br>{column}: {number(values[i, j])}" for j, column in enumerate(column_texts)]
        for i, row in enumerate(row_texts)
    ]
    cells = style.heatmap(np.where(small, values / 4, values), -top, top, style.DIVERGING)
    cells |= {"xgap": 2, "ygap": 2, "hovertext": hover, "hoverinfo": "text"}
    numbers = [fixed(value, 2) if 0.1 < top < 100 else number(value, 2) for value in values.ravel()]
    font = {"size": 11 if len(columns) <= 6 else 9, "color": inks.ravel().tolist()}
    traces = [cells, style.labels(x, y, numbers, font)]
    if rows == columns:
        rows, columns = _numbered(rows)
    across = style.category_axis(columns, 22, side="top", fixedrange=True, range=[-0.5, len(columns) - 0.5])
    across["ticklabeloverflow"] = "allow"
    return style.figure(
        traces,
        caption=caption,
        xaxis=across,
        yaxis=style.row_axis(rows),
        showlegend=False,
        meta=_row_meta(rows),
    )


def _numbered(names: list[str]) -> tuple[list[str], list[str]]:
    """Return the headings of a square matrix's rows and columns. As in journals, long names get numbers."""
    if max(map(len, names)) <= LONGEST_HEADING:
        return names, names
    rows = [f"{place}. {name}" for place, name in enumerate(names, 1)]
    columns = [str(place + 1) for place in range(len(names))]
    return rows, columns


def _correlations_caption(analysis: Analysis, values: Matrix) -> str:
    """Say which variables the matrix shows, in what order, and how missing values were treated."""
    shown, p = len(values), len(analysis.fit.whole_variables)
    if variable_order.is_ordered(analysis.prepared_table):
        sentences = [f"{shown} of {p:,} variables, evenly spread."] if shown < p else []
    else:
        measure = ASSOCIATIONS.get(analysis.fit.method, "")
        sentences = [measure, _of_all(shown, p), "Similar variables stand together."]
    if analysis.prepared.filled_cells:
        sentences.append("Each cell uses the samples that have both values.")
    if np.isnan(values).any():
        sentences.append("It is empty where too few do.")
    return style.sentences(*sentences)


def correlation_matrix(analysis: Analysis) -> go.Figure:
    """Draw the correlations between the variables or, where there are categories, their associations."""
    shown, values = variable_order.correlations(analysis.fit, analysis.k)
    every = analysis.fit.whole_variables
    names = [every[i] for i in shown]
    caption = _correlations_caption(analysis, values)
    if len(names) <= MOST_COLUMNS:
        return matrix(values, names, names, caption=caption)
    texts = style.texts(names)
    hover = [[f"{row}<br>{column}" for column in texts] for row in texts]
    # Associations between categories are never negative.
    lowest, colours = (-1, style.DIVERGING) if analysis.fit.numbers else (0, style.BLUES)
    if analysis.view.grey:  # In grey, the two ends of the diverging colours would look the same.
        colours = style.GREYS
    cells = style.heatmap(values, lowest, 1, colours, hovertext=hover, showscale=True)
    cells |= {"hovertemplate": "%{hovertext}: %{z:.2f}<extra></extra>", "hoverongaps": False}
    cells["colorbar"] = {
        "title": {"text": "" if analysis.categories else "r"},
        "thickness": 10,
        "len": 0.6,
        "outlinewidth": 0,
    }
    rows, columns = _numbered(names)
    across = style.category_axis(columns, tickangle=-90, fixedrange=True, tickfont={"size": 10})
    down = style.row_axis(rows) | {"tickfont": {"size": 10}}
    return style.figure([cells], caption=caption, meta=_row_meta(rows), xaxis=across, yaxis=down)


def heat_map(loadings: Loadings, k: int) -> go.Figure:
    """Draw the largest loadings on the first k components as a heat map."""
    values = loadings.values[:, : min(k, MOST_COLUMNS)]
    shown = by_loading(loadings.values[:, :k], MOST_ROWS, MOST_COLUMNS)
    columns = loadings.components[: values.shape[1]]
    cut = f"The first {MOST_COLUMNS} components." if k > MOST_COLUMNS else ""
    caption = style.sentences(_of_all(len(shown), len(values), loadings.rows), cut)
    return matrix(values[shown], [loadings.names[i] for i in shown], columns, muted=0.3, caption=caption)


def variable_shares(analysis: Analysis) -> go.Figure:
    """Draw each variable's r² or η² with the kept components.

    It takes the place of `heat_map` where there are categories, whose levels would crowd that.
    """
    components, names = analysis.components, analysis.fit.whole_variables
    kept = components.kept[:MOST_COLUMNS]
    values = Quality.of(components, kept).squares
    shown = np.sort(largest(values.sum(axis=1), MOST_ROWS))
    measures = "r² of a number, and η² of a category." if analysis.fit.numbers else "η² of each category."
    caption = style.sentences(measures, _of_all(len(shown), len(values)))
    return matrix(
        values[shown], [names[i] for i in shown], components.names(kept), muted=0.2, caption=caption
    )


def level_map(analysis: Analysis) -> go.Figure:
    """Draw the levels of the categories on the two plotted components, without the samples."""
    components, plane = analysis.components, analysis.plane
    traces, caption = level_marks(analysis, 1, analysis.view.arrows or MOST_LEVELS, alone=True)
    at = np.column_stack([traces[0]["x"], traces[0]["y"]])
    axes = equal_axes([components.title(j) for j in plane], [1.15 * at])
    return style.figure(traces, caption=style.sentences(LEVELS, caption, about_rotation(analysis)), **axes)


def along_variables(analysis: Analysis) -> tuple[Vector, dict[str, object]]:
    """Return each variable's position on an axis, and the layout of that axis.

    Variables stand at their wavelength or year if their names give one, and otherwise in the file's order.
    """
    names = analysis.variables
    is_ordered_axis = len(names) > MOST_TICKS and variable_order.is_ordered(analysis.prepared_table)
    if is_ordered_axis and (found := variable_order.numbering(names)):
        autorange = True if found.values[0] < found.values[1] else "reversed"
        title = found.suffix or found.prefix or "Variable"
        return found.values, style.titled(title, showgrid=False, autorange=autorange)
    step = math.ceil(len(names) / MOST_TICKS)
    return np.arange(len(names), dtype=float), style.category_axis(names, 16, step=step)


def downsample(values: Vector) -> Indices:
    """Return the indices of few enough values to draw, with the lowest and the highest of each stretch."""
    if len(values) <= CURVE_POINTS:
        return np.arange(len(values))
    stretches = np.array_split(np.arange(len(values)), CURVE_POINTS // 2)
    return np.unique([part[pick(values[part])] for part in stretches for pick in (np.argmin, np.argmax)])


def curve(x: Vector, y: Vector, name: str, index: int, hovertext: list[str]) -> style.Trace:
    """Draw a line along the variables. If they are few, it has markers, whose shape `index` chooses."""
    mode = "lines+markers" if len(x) <= MOST_MARKED else "lines"
    return style.scatter(
        mode, x, y, name=style.text(name, 60), marker={"symbol": style.SHAPES[index]}, hovertext=hovertext
    )


def curves(analysis: Analysis, loadings: Loadings) -> go.Figure:
    """Draw the loadings of each plotted or kept component as a curve along the variables."""
    at, axis = along_variables(analysis)
    width = 1.6 if len(at) <= CURVE_POINTS else 0.6
    traces = []
    for place, j in enumerate(analysis.plotted_then_kept(MOST_CURVES)):
        drawn = downsample(loadings.values[:, j])
        names = style.texts(loadings.names[i] for i in drawn)
        trace = curve(at[drawn], loadings.values[drawn, j], loadings.titles[j], place, names)
        line = {"width": width, "dash": DASHES[place] if analysis.view.grey else "solid"}
        traces.append(trace | {"line": line, "hovertemplate": "%{hovertext}: %{y:.3~g}"})
    caption = "The highest and the lowest of each stretch of variables." if len(at) > CURVE_POINTS else ""
    return style.figure(traces, caption=caption, xaxis=axis, yaxis=style.titled("Loading"), showlegend=True)


def circle(analysis: Analysis) -> go.Figure:
    """Draw the correlation circle, with orange arrows for numeric columns that took no part in the fit."""
    components, plane = analysis.components, analysis.plane
    tips = flat(components.correlations(plane)[: len(analysis.fit.numbers)])
    chosen, caption = strongest(tips, analysis.view.arrows or None)
    if caption and not analysis.fit.is_standardized:
        # Loadings are then not correlations, so the bars may show other variables than these.
        caption = style.sentences(caption, "They are chosen by their arrows' lengths, not by their loadings.")
    outside = relations.supplementary(analysis, plane)

    def details(rows: Matrix) -> list[list[str]]:
        return [
            [f"r with {components.name(j)}: {r:.3f}" for j, r in zip(plane, row, strict=False)]
            for row in rows
        ]

    ring = style.unit_circle(120)
    if components.is_oblique and len(plane) == 2:
        ring = ring @ np.linalg.cholesky(components.intercorrelations(plane)).T
        if max(plane) < analysis.k:
            caption = style.sentences(caption, "On correlated axes, the circle becomes an ellipse.")
    traces = [
        style.path(ring, style.RULE, 1),
        *arrows(tips[chosen], [analysis.variables[i] for i in chosen], details(tips[chosen])),
        *arrows(flat(outside.values), outside.names, details(outside.values), colour=style.ALERT),
    ]
    if outside.names:
        caption = style.sentences(caption, "Orange arrows took no part in the fit.")
    return style.figure(traces, caption=caption, **equal_axes([components.title(j) for j in plane], [ring]))
