"""The components as they are shown. Figures, tables, sentences and exports take them from here alone."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from pca_core import stability, variables
from pca_core.arrays import Matrix, Progress, Vector, no_progress
from pca_data.analysis.caching import cached
from pca_data.analysis.fit import Fit
from pca_data.analysis.source import Source
from pca_data.errors import CannotAnalyse
from pca_data.lazy import lazy
from pca_data.messages import component, percent

FEWEST_INTERVALS = 5  # components, so that k can move without a new bootstrap
OWN_HEADINGS = ("Sample", "Variable", "Description", "Communality", "Rank", "T2", "Q")

Chosen = Sequence[int]  # components, counted from 0


@dataclass(frozen=True)
class Components:
    fit: Fit
    k: int  # how many are kept
    flipped: tuple[int, ...]
    named: tuple[tuple[int, str], ...] = ()  # by the user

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
    def eigenvalues(self) -> Vector:
        return self.fit.model.eigenvalues

    @lazy
    def shares(self) -> Vector:
        return self.fit.model.explained_ratio

    def name(self, index: int) -> str:
        return dict(self.named).get(index, component(index))

    def names(self, chosen: Chosen) -> list[str]:
        return [self.name(index) for index in chosen]

    def title(self, index: int) -> str:
        """Such as "PC1 (62.0%)", or "Size (PC1, 62.0%)"."""
        plain, share = component(index), percent(self.shares[index])
        name = self.name(index).removesuffix(f" ({plain})")
        return f"{plain} ({share})" if name == plain else f"{name} ({plain}, {share})"

    def signs(self, chosen: Chosen) -> Vector:
        return np.where(np.isin(chosen, self.flipped), -1.0, 1.0)

    def scores(self, chosen: Chosen) -> Matrix:
        """n × chosen, of the fitted samples."""
        scores, signs = _scores(self.fit, list(chosen)), self.signs(chosen)
        return scores * signs if (signs < 0).any() else scores

    def project(self, rows: Matrix, chosen: Chosen) -> Matrix:
        """The scores of any prepared rows."""
        return self.fit.model.scores(rows, chosen) * self.signs(chosen) + 0.0  # no −0 in an export

    def axes(self, chosen: Chosen) -> Matrix:
        """p × chosen, like the loadings, correlations, contributions and cos²."""
        return self.fit.model.axes[:, chosen] * self.signs(chosen)

    def loadings(self, chosen: Chosen) -> Matrix:
        return self.axes(chosen) * np.sqrt(self.eigenvalues[list(chosen)])

    def correlations(self, chosen: Chosen) -> Matrix:
        return variables.correlations(self.fit.model, max(chosen) + 1)[:, chosen] * self.signs(chosen)

    def contributions(self, chosen: Chosen) -> Matrix:
        return variables.contributions(self.fit.model, max(chosen) + 1)[:, chosen]

    def cos2(self, chosen: Chosen) -> Matrix:
        return variables.cos2(self.fit.model, max(chosen) + 1)[:, chosen]

    @property
    def communalities(self) -> Vector:
        return variables.communalities(self.fit.model, self.k)

    def varimax(self) -> tuple[Matrix, list[str], Vector]:
        """The kept components' rotated loadings, with their names and shares."""
        loadings = _varimax(self.fit, self.k)
        shares = (loadings**2).sum(axis=0) * self.shares[0] / self.eigenvalues[0]
        return loadings, [f"RC{index + 1}" for index in self.kept], shares

    @property
    def why_no_intervals(self) -> str | None:
        return stability.why_no_intervals(*self.fit.x.shape)

    def intervals(self, at_least: int = 0) -> stability.Stability:
        """Bootstrap intervals of the first few."""
        if self.why_no_intervals:
            raise CannotAnalyse(self.why_no_intervals)
        size = min(self.rank, max(FEWEST_INTERVALS, at_least))
        found, signs = _bootstrap(self.fit, size), self.signs(range(size))
        ends = found.loadings_low * signs, found.loadings_high * signs
        covariance = found.loadings_covariance
        return replace(
            found,
            loadings_low=np.minimum(*ends),
            loadings_high=np.maximum(*ends),
            loadings_covariance=None if covariance is None else covariance * np.outer(signs, signs),
        )

    def interchangeable(self) -> list[list[int]]:
        """Runs of components that cannot be told apart, and of which one at least is kept."""
        runs = _interchangeable(self.fit, min(self.rank, max(FEWEST_INTERVALS, self.k)))
        return [run for run in runs if run[0] < self.k]


@cached("Projecting the samples")
def _scores(fit: Fit, chosen: list[int]) -> Matrix:
    return fit.model.scores(fit.x, chosen)


@cached("Rotating")
def _varimax(fit: Fit, k: int) -> Matrix:
    return variables.varimax(fit.model.leading_loadings(k))


@cached("Resampling", optional=True)
def _bootstrap(fit: Fit, size: int, progress: Progress = no_progress) -> stability.Stability:
    return stability.bootstrap(fit.x, fit.model, size, progress=progress)


@cached("Comparing the eigenvalues")
def _interchangeable(fit: Fit, size: int) -> list[list[int]]:
    return stability.interchangeable(fit.x, fit.model, size)


def distinct_names(named: dict[int, str], columns: Sequence[str]) -> dict[int, str]:
    """A name that could head two columns of a table, or pass for another component's, gets its number."""
    uses = Counter(name.casefold() for name in [*named.values(), *columns, *OWN_HEADINGS])
    return {
        index: f"{name} ({component(index)})"
        if uses[name.casefold()] > 1 or re.search(r"(^|\()PC\d+\)?$", name)
        else name
        for index, name in named.items()
        if name != component(index)
    }


def distinct_axes(wanted: list[int], rank: int) -> list[int]:
    """Indices of the components numbered `wanted`; one past the rank gives way to the first free one."""
    chosen: list[int] = []
    for number in wanted[:rank]:
        free = (index for index in range(rank) if index not in chosen)
        chosen.append(number - 1 if number <= rank and number - 1 not in chosen else next(free))
    return chosen
