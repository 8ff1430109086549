"""The components as they are shown. Figures, tables, sentences and exports take them from here alone."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from pca_core.arrays import Matrix, Progress, Vector, no_progress, ratio
from pca_core.errors import CannotRotate
from pca_core.fit import samples, variables
from pca_core.fit.rotation import Method, Rotation, rotate
from pca_core.fit.signs import TIE
from pca_core.inference import stability
from pca_dashboard.errors import CannotAnalyse
from pca_dashboard.lazy import lazy
from pca_dashboard.messages import component, percent
from pca_dashboard.model.fit import Fit
from pca_dashboard.model.inference.blocks import independent_blocks
from pca_dashboard.model.inference.series import is_series
from pca_dashboard.model.inference.units import unit_codes, units_of
from pca_dashboard.prepare import core_wording
from pca_dashboard.source.caching import cached
from pca_dashboard.source.source import Source

FEWEST_INTERVALS = 5  # components, so that k can move without a new bootstrap
# Up to these, resampling takes a few seconds at most. The second is of p·k², the cost of a step of rotating.
QUICK_CELLS, QUICK_ROTATION = 100_000, 50_000
OWN_HEADINGS = (
    "Sample",
    "Variable",
    "Description",
    "Communality",
    "Rank",
    "T2",
    "Q",
    "Measured",
    "Measured share",
    "Estimated cells",
)
LEVEL_HEADINGS = ("Level", "Samples")  # of a table that only categories have

Chosen = Sequence[int]  # components, counted from 0


@dataclass(frozen=True)
class Components:
    """A rotation mixes the k kept ones, and gives their scores variance 1. The others stay as they are."""

    fit: Fit
    k: int  # how many are kept
    flipped: tuple[int, ...]
    named: tuple[tuple[int, str], ...] = ()  # by the user
    method: Method | None = None
    rotation: Rotation | None = field(default=None, compare=False)

    def rotate(self, method: Method) -> "Components":
        return replace(self, method=method, rotation=_rotate(self.fit, self.k, method)) if self.k else self

    @property
    def source(self) -> Source:
        return self.fit.source

    @property
    def rank(self) -> int:
        return self.fit.model.rank

    @property
    def kept(self) -> list[int]:
        return list(range(self.k))

    @property
    def rotated(self) -> int:
        return self.k if self.rotation else 0

    @property
    def is_oblique(self) -> bool:
        return bool(self.rotation and self.rotation.is_oblique and self.k > 1)

    @lazy
    def unrotated(self) -> "Components":
        """Names and flips belong to the components that are shown, so those of rotated ones stay behind."""
        flipped = tuple(j for j in self.flipped if j >= self.rotated)
        return Components(
            self.fit, self.k, flipped, tuple(one for one in self.named if one[0] >= self.rotated)
        )

    @lazy
    def variances(self) -> Vector:
        """What each holds of Z: its eigenvalue, unless it is rotated."""
        model = self.fit.model
        mixed = self.rotation.variances(model.leading_loadings(self.k)) if self.rotation else np.empty(0)
        return np.concatenate([mixed, model.eigenvalues[self.rotated :]])

    @lazy
    def shares(self) -> Vector:
        model = self.fit.model
        return model.explained_ratio * (self.variances / model.eigenvalues)

    def deviations(self, chosen: Chosen) -> Vector:
        """Of the scores."""
        return np.where(np.less(chosen, self.rotated), 1, np.sqrt(self.variances[list(chosen)]))

    def code(self, index: int) -> str:
        return component(index, self.rotated)

    def name(self, index: int) -> str:
        return dict(self.named).get(index, self.code(index))

    def names(self, chosen: Chosen) -> list[str]:
        return [self.name(index) for index in chosen]

    def title(self, index: int) -> str:
        """Such as "PC1 (62.0%)", or "Size (PC1, 62.0%)"."""
        plain, share = self.code(index), percent(self.shares[index])
        name = self.name(index).removesuffix(f" ({plain})")
        return f"{plain} ({share})" if name == plain else f"{name} ({plain}, {share})"

    def signs(self, chosen: Chosen) -> Vector:
        return np.where(np.isin(chosen, self.flipped), -1.0, 1.0)

    def _shown(
        self, chosen: Chosen, unrotated: Callable[[list[int]], Matrix], turn: Callable[[Rotation], Matrix]
    ) -> Matrix:
        """The `chosen` columns, given those of any `unrotated` components and the matrix that turns them."""
        signs = self.signs(chosen)
        if not self.rotation or min(chosen, default=self.k) >= self.k:
            values = unrotated(list(chosen))
            return values * signs if (signs < 0).any() else values
        needed = sorted({*self.kept, *chosen})
        mixing = np.eye(len(needed))
        mixing[: self.k, : self.k] = turn(self.rotation)
        return unrotated(needed) @ (mixing[:, np.searchsorted(needed, chosen)] * signs)

    def _for_scores(self, rotation: Rotation) -> Matrix:
        return rotation.for_scores / np.sqrt(self.fit.model.eigenvalues[: self.k, None])

    def scores(self, chosen: Chosen) -> Matrix:
        """n × chosen, of the fitted samples."""
        return self._shown(chosen, partial(_scores, self.fit), self._for_scores)

    def project(self, rows: Matrix, chosen: Chosen) -> Matrix:
        """The scores of any prepared rows."""
        return self._shown(chosen, partial(self.fit.model.scores, rows), self._for_scores) + 0.0  # never −0

    def axes(self, chosen: Chosen) -> Matrix:
        """The weights that take Z to the scores: p × chosen, like the measures below."""
        return self._shown(chosen, lambda some: self.fit.model.axes[:, some], self._for_scores)

    def _plain_loadings(self, some: list[int]) -> Matrix:
        return self.fit.model.axes[:, some] * np.sqrt(self.fit.model.eigenvalues[some])

    def loadings(self, chosen: Chosen) -> Matrix:
        """Under an oblique rotation, the pattern."""
        return self._shown(chosen, self._plain_loadings, lambda rotation: rotation.matrix)

    def structure(self, chosen: Chosen) -> Matrix:
        """The covariances with standardised scores. They differ from the loadings only if those correlate."""
        return self._shown(chosen, self._plain_loadings, lambda rotation: rotation.for_scores)

    @property
    def _spreads(self) -> Matrix:
        model = self.fit.model
        return np.sqrt(model.sum_of_squares / (model.n_samples - model.ddof))[:, None]

    def standardized(self, loadings: Matrix) -> Matrix:
        """Over each number's spread, so that one cut serves whatever its units. Levels have none."""
        return ratio(loadings, np.where(self.fit.model.is_level[:, None], 1, self._spreads))

    def correlations(self, chosen: Chosen) -> Matrix:
        """With the variables; without centring, the cosines."""
        return ratio(self.structure(chosen), self._spreads).clip(-1, 1)

    def intercorrelations(self, chosen: Chosen) -> Matrix:
        """Φ, chosen × chosen."""
        if not (self.rotation and self.is_oblique):
            return np.eye(len(chosen))
        between, signs = np.eye(max([self.k - 1, *chosen]) + 1), self.signs(chosen)
        between[: self.k, : self.k] = self.rotation.correlations
        return between[np.ix_(chosen, chosen)] * np.outer(signs, signs) + 0.0  # never −0

    def contributions(self, chosen: Chosen) -> Matrix:
        """In percent. Under an oblique rotation, a small one can be negative."""
        return 100 * self.loadings(chosen) * self.structure(chosen) / self.variances[list(chosen)]

    def cos2(self, chosen: Chosen) -> Matrix:
        return self.correlations(chosen) ** 2

    @property
    def communalities(self) -> Vector:
        return variables.communalities(self.fit.model, self.k)

    @property
    def why_no_intervals(self) -> str | None:
        if is_series(self.fit):
            return "The rows are a series in time, and not independent, so 95% intervals cannot be trusted."
        if units := units_of(self.fit):
            return core_wording.why_no_intervals(units.count, self.fit.width, of_units=True)
        return core_wording.why_no_intervals(len(self.fit.x), self.fit.width, of_units=False)

    @property
    def is_quick_to_resample(self) -> bool:
        """Whether the intervals cost little. Every resample is fitted again, and then rotated again."""
        return self.fit.x.size <= QUICK_CELLS and self.fit.width * self.rotated**2 <= QUICK_ROTATION

    def intervals(self, at_least: int = 0) -> stability.Stability:
        """Bootstrap intervals of the first few."""
        if self.why_no_intervals:
            raise CannotAnalyse(self.why_no_intervals)
        size = min(self.rank, max(FEWEST_INTERVALS, at_least))
        found = _bootstrap(replace(self, k=self.rotated, flipped=(), named=()), size)
        signs, covariance = self.signs(range(size)), found.loadings_covariance
        ends = found.loadings_low * signs, found.loadings_high * signs
        return replace(
            found,
            loadings_low=np.minimum(*ends),
            loadings_high=np.maximum(*ends),
            loadings_covariance=None if covariance is None else covariance * np.outer(signs, signs),
        )

    @property
    def tied(self) -> list[int]:
        """Unrotated components whose equal eigenvalues leave a kept one undetermined."""
        values, first = self.fit.model.eigenvalues[: self.k + 1], max(self.rotated - 1, 0)
        equal = first + np.flatnonzero(np.isclose(values[first:-1], values[first + 1 :], rtol=TIE, atol=0))
        return sorted({*equal.tolist(), *(equal + 1).tolist()})

    def interchangeable(self) -> list[list[int]]:
        """Return runs of unrotated components that cannot be told from the next, and begin with a kept one.

        A rotation mixes the kept ones anyway, so then only a run that goes on past them matters.
        """
        return [run for run in self.runs(self.k) if run[0] < self.k and run[-1] >= self.rotated]

    def runs(self, count: int) -> list[list[int]]:
        """Return the runs of close eigenvalues, with `count` components at least tested against the next."""
        return _interchangeable(self.fit, min(self.rank, max(FEWEST_INTERVALS, count)))

    def ends_at_a_gap(self, run: list[int]) -> bool:
        """Return True if the last of an interchangeable run was tested against a next one, and differs."""
        return run[-1] < min(self.rank - self.fit.model.complete, max(FEWEST_INTERVALS, self.k))


@cached("Projecting the samples")
def _scores(fit: Fit, chosen: list[int]) -> Matrix:
    return fit.model.scores(fit.x, chosen)


@cached("Rotating")
def _rotate(fit: Fit, k: int, method: Method, progress: Progress = no_progress) -> Rotation:
    try:
        return rotate(fit.model.leading_loadings(k), method, progress=progress)
    except CannotRotate as error:
        reason = core_wording.rotation_refusal(error)
    except np.linalg.LinAlgError:
        reason = core_wording.NUMERICAL_FAILURE
    raise CannotAnalyse(f"{reason} Centre and scale the variables, keep fewer, or rotate by varimax.")


@cached("Resampling", optional=True)
def _bootstrap(components: Components, size: int, progress: Progress = no_progress) -> stability.Stability:
    fit = components.fit
    return stability.bootstrap(
        fit.x,
        fit.model,
        size,
        rotation=components.rotation,
        units=unit_codes(fit),
        estimated=fit.prepared.estimated,
        progress=progress,
    )


@cached("Comparing the eigenvalues")
def _interchangeable(fit: Fit, size: int) -> list[list[int]]:
    measured = float(fit.measured_shares.mean())
    return stability.interchangeable(
        fit.x, fit.model, size, units=independent_blocks(fit), measured_share=measured
    )


@cached("Measuring")
def sample_cos2(components: Components) -> Matrix:
    fit, kept = components.fit, components.kept
    directions = components.loadings(kept) / components.deviations(kept)
    return samples.sample_cos2(fit.model, fit.x, components.axes(kept), directions)


def distinct_names(named: dict[int, str], columns: Sequence[str], rotated: int) -> dict[int, str]:
    """A name that could head two columns of a table, or pass for another component's, gets its number."""
    uses = Counter(name.casefold() for name in [*named.values(), *columns, *OWN_HEADINGS])
    return {
        index: f"{name} ({component(index, rotated)})"
        if uses[name.casefold()] > 1 or re.search(r"(^|\()[PR]C\d+\)?$", name)
        else name
        for index, name in named.items()
        if name != component(index, rotated)
    }


def distinct_axes(wanted: list[int], rank: int) -> list[int]:
    """Indices of the components numbered `wanted`; one past the rank gives way to the first free one."""
    chosen: list[int] = []
    for number in wanted[:rank]:
        free = (index for index in range(rank) if index not in chosen)
        chosen.append(number - 1 if number <= rank and number - 1 not in chosen else next(free))
    return chosen
