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
from pca_dashboard import core_wording
from pca_dashboard.errors import CannotAnalyse
from pca_dashboard.lazy import lazy
from pca_dashboard.messages import component, percent
from pca_dashboard.model.fit import Fit
from pca_dashboard.model.inference.blocks import independent_blocks
from pca_dashboard.model.inference.series import is_series
from pca_dashboard.model.inference.units import unit_codes, units_of
from pca_dashboard.source.caching import cached
from pca_dashboard.source.source import Source

FEWEST_INTERVALS = 5  # at least this many components get intervals, so that k can move without resampling
# Up to these two sizes, resampling takes a few seconds at most.
QUICK_CELLS = 100_000
QUICK_ROTATION = 50_000  # p·k², which is the cost of one step of a rotation
# The headings that result tables have beside the components' names.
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
LEVEL_HEADINGS = ("Level", "Samples")  # those of the table of levels, which needs categories

Chosen = Sequence[int]  # components, counted from 0


@dataclass(frozen=True)
class Components:
    """A fit's components, as they are kept, rotated, flipped and named.

    A rotation mixes the k kept components, and gives their scores variance 1. The others stay as they are.
    Methods that take `chosen` return a column for each of those components.
    """

    fit: Fit
    k: int  # how many are kept
    flipped: tuple[int, ...]  # the components whose signs the user has reversed
    named: tuple[tuple[int, str], ...] = ()  # each component that the user has named, with its name
    method: Method | None = None  # the method of rotation, if there is one
    rotation: Rotation | None = field(default=None, compare=False)

    def rotate(self, method: Method) -> "Components":
        """Return these components with the kept ones rotated, or unchanged if none is kept."""
        return replace(self, method=method, rotation=_rotate(self.fit, self.k, method)) if self.k else self

    @property
    def source(self) -> Source:
        """The source of the fit, with whose dataset cached results are kept."""
        return self.fit.source

    @property
    def rank(self) -> int:
        """The number of components that the fit has."""
        return self.fit.model.rank

    @property
    def kept(self) -> list[int]:
        """The indices of the kept components."""
        return list(range(self.k))

    @property
    def rotated(self) -> int:
        """The number of rotated components, which is k or 0."""
        return self.k if self.rotation else 0

    @property
    def is_oblique(self) -> bool:
        """Whether the rotation lets the kept components correlate."""
        return bool(self.rotation and self.rotation.is_oblique and self.k > 1)

    @lazy
    def unrotated(self) -> "Components":
        """The fit's components without any rotation. Those that were rotated lose their names and flips."""
        flipped = tuple(j for j in self.flipped if j >= self.rotated)
        named = tuple((j, name) for j, name in self.named if j >= self.rotated)
        return Components(self.fit, self.k, flipped, named)

    @lazy
    def variances(self) -> Vector:
        """The variance of Z that each component explains. Unless it is rotated, that is its eigenvalue."""
        model = self.fit.model
        mixed = self.rotation.variances(model.leading_loadings(self.k)) if self.rotation else np.empty(0)
        return np.concatenate([mixed, model.eigenvalues[self.rotated :]])

    @lazy
    def shares(self) -> Vector:
        """Each component's explained variance, as a share of the total."""
        model = self.fit.model
        return model.explained_ratio * (self.variances / model.eigenvalues)

    def deviations(self, chosen: Chosen) -> Vector:
        """Return the standard deviation of each chosen component's scores."""
        return np.where(np.less(chosen, self.rotated), 1, np.sqrt(self.variances[list(chosen)]))

    def code(self, index: int) -> str:
        """Return a component's code, such as "PC1" or "RC1"."""
        return component(index, self.rotated)

    def name(self, index: int) -> str:
        """Return the user's name for a component, or else its code."""
        return dict(self.named).get(index, self.code(index))

    def names(self, chosen: Chosen) -> list[str]:
        """Return the name of each chosen component."""
        return [self.name(index) for index in chosen]

    def title(self, index: int) -> str:
        """Return a component's title for an axis, such as "PC1 (62.0%)" or "Size (PC1, 62.0%)"."""
        plain = self.code(index)
        share = percent(self.shares[index])
        name = self.name(index).removesuffix(f" ({plain})")
        return f"{plain} ({share})" if name == plain else f"{name} ({plain}, {share})"

    def signs(self, chosen: Chosen) -> Vector:
        """Return −1 for each chosen component that is flipped, and 1 for the others."""
        return np.where(np.isin(chosen, self.flipped), -1.0, 1.0)

    def _shown(
        self, chosen: Chosen, unrotated: Callable[[list[int]], Matrix], turn: Callable[[Rotation], Matrix]
    ) -> Matrix:
        """Return the chosen columns of a quantity, rotated and flipped as the components are.

        `unrotated` gives that quantity's columns for any unrotated components. `turn` gives the k×k matrix by
        which a rotation mixes them.
        """
        signs = self.signs(chosen)
        if not self.rotation or min(chosen, default=self.k) >= self.k:
            values = unrotated(list(chosen))
            return values * signs if (signs < 0).any() else values
        needed = sorted({*self.kept, *chosen})
        mixing = np.eye(len(needed))
        mixing[: self.k, : self.k] = turn(self.rotation)
        return unrotated(needed) @ (mixing[:, np.searchsorted(needed, chosen)] * signs)

    def _for_scores(self, rotation: Rotation) -> Matrix:
        """Return the k×k matrix that takes unrotated scores to rotated ones with variance 1."""
        return rotation.for_scores / np.sqrt(self.fit.model.eigenvalues[: self.k, None])

    def scores(self, chosen: Chosen) -> Matrix:
        """Return the scores of the fitted samples, n × chosen."""
        return self._shown(chosen, partial(_scores, self.fit), self._for_scores)

    def project(self, rows: Matrix, chosen: Chosen) -> Matrix:
        """Return the scores of any prepared rows, rows × chosen."""
        scores = self._shown(chosen, partial(self.fit.model.scores, rows), self._for_scores)
        return scores + 0.0  # adding 0.0 turns −0 into 0

    def axes(self, chosen: Chosen) -> Matrix:
        """Return the weights that take Z to the scores, p × chosen."""
        return self._shown(chosen, lambda some: self.fit.model.axes[:, some], self._for_scores)

    def _plain_loadings(self, some: list[int]) -> Matrix:
        return self.fit.model.axes[:, some] * np.sqrt(self.fit.model.eigenvalues[some])

    def loadings(self, chosen: Chosen) -> Matrix:
        """Return the loadings, p × chosen. Under an oblique rotation, they are the pattern matrix."""
        return self._shown(chosen, self._plain_loadings, lambda rotation: rotation.matrix)

    def structure(self, chosen: Chosen) -> Matrix:
        """Return the covariances of Z with the standardised scores, p × chosen.

        They differ from the loadings only if the components correlate.
        """
        return self._shown(chosen, self._plain_loadings, lambda rotation: rotation.for_scores)

    @property
    def _spreads(self) -> Matrix:
        """The standard deviation of each column of Z, p × 1. Without centring, it is taken about zero."""
        model = self.fit.model
        return np.sqrt(model.sum_of_squares / (model.n_samples - model.ddof))[:, None]

    def standardized(self, loadings: Matrix) -> Matrix:
        """Divide loadings by each variable's spread, so that one cut-off serves any units of measurement.

        The loadings of levels stay as they are, since levels have no units of measurement.
        """
        return ratio(loadings, np.where(self.fit.model.is_level[:, None], 1, self._spreads))

    def correlations(self, chosen: Chosen) -> Matrix:
        """Return the variables' correlations with the scores, p × chosen, or cosines without centring."""
        return ratio(self.structure(chosen), self._spreads).clip(-1, 1)

    def intercorrelations(self, chosen: Chosen) -> Matrix:
        """Return Φ, the correlations between the components, chosen × chosen."""
        if not (self.rotation and self.is_oblique):
            return np.eye(len(chosen))
        signs = self.signs(chosen)
        between = np.eye(max([self.k - 1, *chosen]) + 1)
        between[: self.k, : self.k] = self.rotation.correlations
        return between[np.ix_(chosen, chosen)] * np.outer(signs, signs) + 0.0  # adding 0.0 turns −0 into 0

    def contributions(self, chosen: Chosen) -> Matrix:
        """Return each variable's contribution to each component in percent, p × chosen.

        Under an oblique rotation, a small contribution can be negative.
        """
        return 100 * self.loadings(chosen) * self.structure(chosen) / self.variances[list(chosen)]

    def cos2(self, chosen: Chosen) -> Matrix:
        """Return the squared correlations of the variables with the scores, p × chosen."""
        return self.correlations(chosen) ** 2

    @property
    def communalities(self) -> Vector:
        """The share of each column's variance that the kept components explain."""
        return variables.communalities(self.fit.model, self.k)

    @property
    def why_no_intervals(self) -> str | None:
        """The sentence that says why bootstrap intervals cannot be trusted, or None if they can."""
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
        """Return bootstrap intervals for the first `at_least` components or more, as far as the rank goes.

        Raise `CannotAnalyse` if the intervals cannot be trusted.
        """
        if self.why_no_intervals:
            raise CannotAnalyse(self.why_no_intervals)
        size = min(self.rank, max(FEWEST_INTERVALS, at_least))
        # Flips, names and an unrotated k do not change the resamples, so they stay out of the cache's key.
        found = _bootstrap(replace(self, k=self.rotated, flipped=(), named=()), size)
        signs = self.signs(range(size))
        covariance = found.loadings_covariance
        ends = found.loadings_low * signs, found.loadings_high * signs
        return replace(
            found,
            loadings_low=np.minimum(*ends),
            loadings_high=np.maximum(*ends),
            loadings_covariance=None if covariance is None else covariance * np.outer(signs, signs),
        )

    @property
    def tied(self) -> list[int]:
        """The unrotated components whose equal eigenvalues leave a kept component undetermined."""
        values = self.fit.model.eigenvalues[: self.k + 1]
        first = max(self.rotated - 1, 0)  # ties among the rotated components do not matter
        equal = first + np.flatnonzero(np.isclose(values[first:-1], values[first + 1 :], rtol=TIE, atol=0))
        return sorted({*equal.tolist(), *(equal + 1).tolist()})

    def interchangeable(self) -> list[list[int]]:
        """Return runs of unrotated components that cannot be told from the next, and begin with a kept one.

        A rotation mixes the kept ones anyway, so then only a run that goes on past them matters.
        """
        return [run for run in self.runs(self.k) if run[0] < self.k and run[-1] >= self.rotated]

    def runs(self, count: int) -> list[list[int]]:
        """Return the runs of close eigenvalues, testing at least `count` components against the next."""
        return _interchangeable(self.fit, min(self.rank, max(FEWEST_INTERVALS, count)))

    def ends_at_a_gap(self, run: list[int]) -> bool:
        """Return True if the last of an interchangeable run was tested against a next one, and differs."""
        with_a_next = self.rank - 1 if self.fit.model.complete else self.rank
        return run[-1] < min(with_a_next, max(FEWEST_INTERVALS, self.k))


@cached("Projecting the samples")
def _scores(fit: Fit, chosen: list[int]) -> Matrix:
    return fit.model.scores(fit.x, chosen)


@cached("Rotating")
def _rotate(fit: Fit, k: int, method: Method, progress: Progress = no_progress) -> Rotation:
    """Return the rotation of the first k components, or raise `CannotAnalyse` if they collapse."""
    try:
        return rotate(fit.model.leading_loadings(k), method, progress=progress)
    except CannotRotate as error:
        reason = core_wording.rotation_refusal(error)
    except np.linalg.LinAlgError:
        reason = core_wording.NUMERICAL_FAILURE
    raise CannotAnalyse(f"{reason} Centre and scale the variables, keep fewer, or rotate by varimax.")


@cached("Resampling", optional=True)
def _bootstrap(components: Components, size: int, progress: Progress = no_progress) -> stability.Stability:
    """Return the intervals of the first `size` components, resampling whole units if there are any."""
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
    """Return the runs of eigenvalues that cannot be told apart, testing the first `size`."""
    measured = float(fit.measured_shares.mean())
    return stability.interchangeable(
        fit.x, fit.model, size, units=independent_blocks(fit), measured_share=measured
    )


@cached("Measuring")
def sample_cos2(components: Components) -> Matrix:
    """Return how well each kept component represents each fitted sample (cos²), n × k."""
    fit, kept = components.fit, components.kept
    directions = components.loadings(kept) / components.deviations(kept)
    return samples.sample_cos2(fit.model, fit.x, components.axes(kept), directions)


def distinct_names(named: dict[int, str], columns: Sequence[str], rotated: int) -> dict[int, str]:
    """Return the components' names, adding the code to any that could be mistaken.

    A name could be mistaken if it would head two columns of a table, or pass for another component's code. A
    name that is just the component's own code is dropped.
    """
    uses = Counter(name.casefold() for name in [*named.values(), *columns, *OWN_HEADINGS])
    distinct = {}
    for index, name in named.items():
        code = component(index, rotated)
        if name == code:
            continue
        is_ambiguous = uses[name.casefold()] > 1 or re.search(r"(^|\()[PR]C\d+\)?$", name)
        distinct[index] = f"{name} ({code})" if is_ambiguous else name
    return distinct


def distinct_axes(wanted: list[int], rank: int) -> list[int]:
    """Return distinct indices, from 0, for the components that are numbered `wanted`, from 1.

    A number that is repeated, or is past the rank, gives way to the first free component.
    """
    chosen: list[int] = []
    for number in wanted[:rank]:
        if number <= rank and number - 1 not in chosen:
            chosen.append(number - 1)
        else:
            chosen.append(next(index for index in range(rank) if index not in chosen))
    return chosen
