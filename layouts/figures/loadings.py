"""What drives each component: loadings as bars, a heat map and curves, and the correlation circle."""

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

LONGEST_HEADING = 8  # letters
MOST_BARS, MOST_ROWS, MOST_COLUMNS, MOST_CURVES, CURVE_POINTS = 20, 25, 10, 6, 1500
DASHES = ["solid", "dash", "dot", "dashdot", "longdash", "longdashdot"]
ASSOCIATIONS = {
    "FAMD": "r between numbers, η between a number and a category, Cramér's V between categories.",
    "MCA": "Cramér's V: 0 for unrelated categories, 1 if one tells the other.",
}
ROWS = {"PCA": "variables", "FAMD": "numbers and levels", "MCA": "levels"}
MOST_LEVELS = 36


@dataclass(frozen=True)
class Loadings:
    names: list[str]
    components: list[str]
    titles: list[str]  # of those
    values: Matrix
    rows: str  # what they are of
    low: Matrix | None = None
    high: Matrix | None = None


def loadings_of(analysis: Analysis, count: int) -> Loadings:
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
    return np.argsort(-sizes, kind="stable")[:most]


def _row_meta(names: list[str]) -> dict[str, object]:
    """A saved figure gets the height for its rows, and wraps the names that the page cuts."""
    return {"rows": len(names), "row_names": style.texts(names, 120)}


def _of_all(shown: int, total: int, rows: str = "variables") -> str:
    return f"The {shown} strongest of {total:,} {rows}." if shown < total else ""


def bars(loadings: Loadings, column: int) -> go.Figure:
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
    words = style.text(title) if len(title) <= 20 else style.text(name, 20)  # the card's title has it whole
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
    """A heat map with its numbers. Those under the share `muted` of the largest, or of `top`, recede."""
    top = top or float(np.nan_to_num(np.abs(values)).max()) or 1.0
    top = 1.0 if 0.5 < top < 1 else top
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
    rows, columns = _numbered(rows) if rows == columns else (rows, columns)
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
    """Headings for a square matrix's rows and columns. As in journals, long names are numbered."""
    if max(map(len, names)) <= LONGEST_HEADING:
        return names, names
    return [f"{place}. {name}" for place, name in enumerate(names, 1)], [
        str(place + 1) for place in range(len(names))
    ]


def correlation_matrix(analysis: Analysis) -> go.Figure:
    (shown, values), every = (
        variable_order.correlations(analysis.fit, analysis.k),
        analysis.fit.whole_variables,
    )
    names, p = [every[i] for i in shown], len(every)
    caption = style.sentences(ASSOCIATIONS.get(analysis.fit.method, ""), _of_all(len(shown), p))
    if variable_order.is_ordered(analysis.prepared_table):
        caption = f"{len(shown)} of {p:,} variables, evenly spread." if len(shown) < p else ""
    else:
        caption = style.sentences(caption, "Similar variables stand together.")
    if analysis.prepared.filled_cells:
        caption = style.sentences(caption, "Each cell is over the samples that have both values.")
    if np.isnan(values).any():
        caption = style.sentences(caption, "It is empty where too few do.")
    if len(names) <= MOST_COLUMNS:
        return matrix(values, names, names, caption=caption)
    texts = style.texts(names)
    hover = [[f"{row}<br>{column}" for column in texts] for row in texts]
    colours = style.GREYS if analysis.view.grey else style.DIVERGING  # in grey, its two ends would look alike
    lowest = -1 if analysis.fit.numbers else 0
    cells = style.heatmap(
        values,
        lowest,
        1,
        colours if lowest or analysis.view.grey else style.BLUES,
        hovertext=hover,
        showscale=True,
    )
    cells |= {"hovertemplate": "%{hovertext}: %{z:.2f}<extra></extra>", "hoverongaps": False}
    cells["colorbar"] = {
        "title": {"text": "" if analysis.categories else "r"},
        "thickness": 10,
        "len": 0.6,
        "outlinewidth": 0,
    }
    rows, columns = _numbered(names)
    across = style.category_axis(columns, tickangle=-90, fixedrange=True, tickfont={"size": 10})
    down, meta = style.row_axis(rows) | {"tickfont": {"size": 10}}, _row_meta(rows)
    return style.figure([cells], caption=caption, meta=meta, xaxis=across, yaxis=down)


def heat_map(loadings: Loadings, k: int) -> go.Figure:
    values = loadings.values[:, : min(k, MOST_COLUMNS)]
    shown = by_loading(loadings.values[:, :k], MOST_ROWS, MOST_COLUMNS)
    columns = loadings.components[: values.shape[1]]
    cut = f"The first {MOST_COLUMNS} components." if k > MOST_COLUMNS else ""
    caption = style.sentences(_of_all(len(shown), len(values), loadings.rows), cut)
    return matrix(values[shown], [loadings.names[i] for i in shown], columns, muted=0.3, caption=caption)


def variable_shares(analysis: Analysis) -> go.Figure:
    """In place of `heat_map` where there are categories, whose levels would crowd it."""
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
    components, plane = analysis.components, analysis.plane
    traces, caption = level_marks(analysis, 1, analysis.view.arrows or MOST_LEVELS, alone=True)
    at = np.column_stack([traces[0]["x"], traces[0]["y"]])
    axes = equal_axes([components.title(j) for j in plane], [1.15 * at])
    return style.figure(traces, caption=style.sentences(LEVELS, caption, about_rotation(analysis)), **axes)


def along_variables(analysis: Analysis) -> tuple[Vector, dict[str, object]]:
    """Where variables stand on an axis: at their wavelength or year if they have one, else in file order."""
    names = analysis.variables
    is_scale = len(names) > 15 and variable_order.is_ordered(analysis.prepared_table)
    if found := is_scale and variable_order.numbering(names):
        autorange = True if found.values[0] < found.values[1] else "reversed"
        title = found.suffix or found.prefix or "Variable"
        return found.values, style.titled(title, showgrid=False, autorange=autorange)
    return np.arange(len(names), dtype=float), style.category_axis(names, 16, step=-(-len(names) // 15))


def downsample(values: Vector) -> Indices:
    """Few enough points to draw, keeping the lowest and the highest of each stretch."""
    if len(values) <= CURVE_POINTS:
        return np.arange(len(values))
    stretches = np.array_split(np.arange(len(values)), CURVE_POINTS // 2)
    return np.unique([part[pick(values[part])] for part in stretches for pick in (np.argmin, np.argmax)])


def curve(x: Vector, y: Vector, name: str, index: int, hovertext: list[str]) -> style.Trace:
    """The `index`th line along the variables, with its own shape of marker if they are few."""
    mode = "lines+markers" if len(x) <= 40 else "lines"
    return style.scatter(
        mode, x, y, name=style.text(name, 60), marker={"symbol": style.SHAPES[index]}, hovertext=hovertext
    )


def curves(analysis: Analysis, loadings: Loadings) -> go.Figure:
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
    components, plane = analysis.components, analysis.plane
    tips = flat(components.correlations(plane)[: len(analysis.fit.numbers)])
    chosen, caption = strongest(tips, analysis.view.arrows or None)
    if caption and not analysis.fit.is_standardized:  # so they are other variables than the bars have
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
        caption = style.sentences(
            caption, "On correlated axes, the circle becomes an ellipse." * (max(plane) < analysis.k)
        )
    traces = [
        style.path(ring, style.RULE, 1),
        *arrows(tips[chosen], [analysis.variables[i] for i in chosen], details(tips[chosen])),
        *arrows(flat(outside.values), outside.names, details(outside.values), colour=style.ALERT),
    ]
    if outside.names:
        caption = style.sentences(caption, "Orange arrows took no part in the fit.")
    return style.figure(traces, caption=caption, **equal_axes([components.title(j) for j in plane], [ring]))
