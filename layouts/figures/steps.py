"""One picture for each step of the method, on two of the user's variables."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import plotly.graph_objects as go

from layouts.figures import style
from layouts.figures.arrows import arrows, ends
from layouts.figures.biplot import equal_axes
from layouts.figures.loadings import matrix
from layouts.figures.style import Trace, flat, titled
from pca_core.arrays import Indices, Mask, Matrix, seeded_rows
from pca_dashboard.lazy import lazy
from pca_dashboard.messages import component, number
from pca_dashboard.model.analysis import Analysis
from pca_dashboard.model.components import Components

MOST_POINTS = 1000
MOST_RESIDUALS = 150  # samples that are drawn twice: as they are, and rebuilt or projected
CORNER = 4  # rows and columns of the matrix that are shown
STREAK = 5  # If one variable's range is this many times the other's, equal axes would show only a streak.


@dataclass
class Steps:
    """The pictures of the Step by step tab, which share one pair of variables and one set of rows."""

    analysis: Analysis

    @lazy
    def pair(self) -> list[int]:
        """The indices of the two chosen variables. By default they are the first two that vary."""
        names, view = self.analysis.variables, self.analysis.view
        model = self.analysis.fit.model
        # A category's later levels are passed over, since they would only mirror its first.
        is_later_level = np.diff(model.variable_of, prepend=-1) == 0
        usual = np.lexsort([is_later_level, model.constant])[:2].tolist()
        wanted = zip((view.first, view.second), usual, strict=False)
        pair = [names.index(name) if name in names else default for name, default in wanted]
        return list(dict.fromkeys(pair + usual))[:2]

    @lazy
    def names(self) -> list[str]:
        """The names of the pair. A table of one variable has only one."""
        return [self.analysis.variables[index] for index in self.pair]

    @lazy
    def drawn(self) -> Indices:
        """The rows to draw. Hollow ones come last, because a legend shows a trace's first point."""
        rows = seeded_rows(len(self.analysis.x), MOST_POINTS)
        return rows[np.argsort(self._estimated(rows, self.pair), kind="stable")]

    def standardized(self, columns: list[int], rows: Indices | slice) -> Matrix:
        """Return these rows and columns, centred and scaled as in the fit. A column of no weight is 0."""
        model, x = self.analysis.fit.model, self.analysis.x
        z = (x[:, columns][rows] - model.mean[columns]) / model.scale[columns]
        return z * (model.sum_of_squares[columns] > 0)

    def covariance(self, columns: list[int]) -> Matrix:
        """Return the part of C = ZᵀZ / (n − ddof) that belongs to these columns."""
        z = self.standardized(columns, slice(None))
        return z.T @ z / (len(z) - self.analysis.view.ddof)

    @property
    def raw(self) -> Matrix:
        """The drawn rows of the pair, before centring and scaling."""
        return flat(self.analysis.x[self.drawn[:, None], self.pair])

    @property
    def z(self) -> Matrix:
        """The drawn rows of the pair, after centring and scaling."""
        return flat(self.standardized(self.pair, self.drawn))

    def _estimated(self, rows: Indices, columns: list[int] | slice) -> Mask:
        """Return which of these rows have an estimated cell in one of these columns."""
        estimated = self.analysis.prepared.estimated
        if estimated is None:
            return np.zeros(len(rows), bool)
        return np.asarray(estimated[rows][:, columns].any(axis=1))

    def _dots(
        self, at: Matrix, colour: str = style.ACCENT, step: int = 1, columns: slice | None = None, **more: Any
    ) -> Trace:
        """Draw samples, hollow if they rest on an estimate in `columns`, which by default are the pair."""
        rows = self.drawn[::step]
        names = style.texts(self.analysis.table.names_of(self.analysis.prepared.rows[rows]).tolist(), 80)
        marker: dict[str, Any] = {"size": 7 if len(at) <= 100 else 4, "color": colour, "opacity": 0.75}
        estimated = self._estimated(rows, self.pair if columns is None else columns)
        if estimated.any():
            marker["symbol"] = np.where(estimated, "circle-open", "circle").tolist()
            for place in np.flatnonzero(estimated):
                names[place] += " (partly estimated)"
        dots = style.markers(at[:, 0].copy(), at[:, 1].copy(), marker, hovertext=names, showlegend=False)
        return {**dots, "hovertemplate": "%{hovertext}: %{x:.4~g}, %{y:.4~g}<extra></extra>", **more}

    def _plot(
        self,
        traces: list[Trace],
        parts: list[Matrix],
        titles: list[str] | None = None,
        true_angles: bool = False,
        **more: Any,
    ) -> go.Figure:
        """Return a step's figure, whose axes hold the points of `parts`. The first trace is the samples.

        The axes are equal unless the cloud would be a streak. With `true_angles`, they always are.
        """
        n, shown = len(self.analysis.x), len(traces[0]["x"])
        caption = f"{shown:,} of {n:,} samples are drawn; all are used." if shown < n else ""
        if "symbol" in traces[0]["marker"]:
            caption = style.sentences(caption, "Hollow points rest on an estimated value.")
        axes = equal_axes(titles or self.names, parts)
        spans = np.ptp(np.vstack(parts), axis=0)
        if spans.max() > STREAK * spans.min() > 0 and not true_angles:
            axes |= {name: {"title": axes[name]["title"]} for name in ("xaxis", "yaxis")}
        return style.figure(traces, caption=caption, **axes, **more)

    def data(self) -> go.Figure:
        """Draw the samples, with a cross at their mean."""
        mean = flat(self.analysis.x[:, self.pair].mean(axis=0)[None])
        cross = {"symbol": "cross", "size": 13, "color": style.ALERT}
        return self._plot(
            [self._dots(self.raw), self._dots(mean, hovertext=["Mean"], marker=cross)], [self.raw]
        )

    def centred(self) -> go.Figure:
        """Draw the samples after centring."""
        at = self.raw - flat(self.analysis.fit.model.mean[None, self.pair])
        return self._plot([self._dots(at)], [at])

    def scaled(self) -> go.Figure:
        """Draw the samples after centring and scaling."""
        return self._plot([self._dots(self.z)], [self.z])

    def matrix(self) -> go.Figure:
        """Draw a corner of the matrix C, which includes the pair."""
        names = self.analysis.variables
        corner = sorted(list(dict.fromkeys([*self.pair, *range(min(len(names), CORNER))]))[:CORNER])
        caption = ""
        if len(names) > CORNER:
            caption = f"A corner of the {len(names):,} × {len(names):,} matrix. The Variables tab has more."
        estimated = self.analysis.prepared.estimated
        if estimated is not None and estimated[:, corner].any():
            caption = style.sentences(caption, "Estimated values count here, unlike on the Variables tab.")
        shown = [names[index] for index in corner]
        return matrix(self.covariance(corner), shown, shown, caption=caption)

    def eigenvectors(self) -> go.Figure:
        """Draw the first two eigenvectors as arrows over the samples, as they appear in the pair's plane."""
        components = self.analysis.components.unrotated
        count = min(components.rank, 2)
        tips = flat(2 * components.loadings(range(count))[self.pair].T)
        names = [f"v{'₁₂'[j]}, λ = {number(components.variances[j], 3)}" for j in range(count)]
        traces = [
            self._dots(self.z, style.PALE, zorder=-1),
            *arrows(tips, names, [["Drawn 2√λ long"]] * count),
        ]
        return self._plot(traces, [self.z, ends(tips)], true_angles=True)

    def projected(self, components: Components) -> go.Figure:
        """Draw the scores on the first two of these components."""
        count = min(components.rank, 2)
        at = flat(components.scores(range(count))[self.drawn])
        return self._plot(
            [self._dots(at, columns=slice(None))], [at], [components.title(j) for j in range(count)]
        )

    def rebuilt(self) -> go.Figure:
        """Draw some samples and their reconstructions from k components, joined by their residuals."""
        fit, k = self.analysis.fit, self.analysis.k
        step = math.ceil(len(self.drawn) / MOST_RESIDUALS)
        x = self.analysis.x[self.drawn[::step]]
        before, after = flat(x[:, self.pair]), flat(fit.rebuilt(x, k)[:, self.pair])
        gaps = np.stack([before, after, np.full_like(before, np.nan)], axis=1).reshape(-1, 2)
        traces = [
            self._dots(before, style.RULE, step, name="Original", showlegend=True),
            style.path(gaps, style.ALERT, 0.8, name="Residual", showlegend=True),
            self._dots(after, style.ACCENT, step, name=f"Rebuilt at k = {k}", showlegend=True),
        ]
        return self._plot(traces, [before, after])

    def candidate_axis(self) -> go.Figure:
        """Draw the samples, an axis through them, and their projections on it. The browser turns the axis."""
        z = self.z
        angle = np.radians(self.analysis.view.angle)
        direction = np.array([np.cos(angle), np.sin(angle)])
        reach = float(np.hypot(*z.T).max())
        feet = (z[:MOST_RESIDUALS] @ direction)[:, None] * direction
        x, y = np.outer(direction, [-reach, reach]).tolist()
        traces = [
            self._dots(z, style.PALE),
            style.line(x, y, style.INK, 1.2),
            self._dots(feet, style.ALERT, hoverinfo="skip", hovertemplate=None),
        ]
        meta = {"turning": "axis", "reach": reach, "points": z[:MOST_RESIDUALS].tolist()}
        return self._plot(traces, [np.array([[-reach, -reach], [reach, reach]]) * 0.85], meta=meta)

    def variance_by_angle(self) -> go.Figure:
        """Draw the pair's variance along an axis at each angle, with a mark at the view's angle."""
        angle = self.analysis.view.angle
        covariance = self.covariance(self.pair)
        degrees = np.arange(181)
        directions = np.column_stack([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])
        variance = np.einsum("ij,jk,ik->i", directions, covariance, directions)
        # The first eigenvector of a 2×2 covariance matrix lies where tan 2θ = 2c₁₂ / (c₁₁ − c₂₂).
        peak = np.degrees(np.arctan2(2 * covariance[0, 1], covariance[0, 0] - covariance[1, 1]) / 2) % 180
        texts = [number(value, 3) for value in variance]
        mark = style.cursor(angle, variance[angle], texts[angle], "top right", color=style.ALERT)
        of_pair = "" if len(self.analysis.variables) == 2 else " of this pair"
        label = f"{component(0)}{of_pair}: {peak:.0f}°"
        side = "left" if peak < 90 else "right"
        place = {"textposition": "start", "xanchor": side, "yanchor": "bottom"}
        title = f"Projected {self.analysis.fit.quantity}"
        return style.figure(
            [style.line(degrees.tolist(), variance.tolist(), style.ACCENT), mark],
            meta={"turning": "variance", "texts": texts},
            xaxis=titled("Angle of the axis", ticksuffix="°", dtick=45, range=[-5, 185], fixedrange=True),
            yaxis=titled(title, range=[0, variance.max() * 1.15], fixedrange=True),
            shapes=[style.guide_line(peak, label, style.MUTED, vertical=True, **place)],
            showlegend=False,
        )
