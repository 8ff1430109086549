"""How many components to keep: five rules, and one suggestion drawn from them."""

from dataclasses import dataclass, replace
from enum import StrEnum, auto

import numpy as np

from pca_core.arrays import Mask, Matrix, Progress, Vector, no_progress, ratio
from pca_core.decomposition import Decomposition
from pca_core.fit.reconstruction import error_curve
from pca_core.groups.replicates import unit_means
from pca_core.inference.flipped_noise import flipped_spectra, noise_of_rows
from pca_core.inference.layers import INDEPENDENT, Design
from pca_core.inference.noise import noise_spectra

ROUNDING = 1e-9  # This relative margin keeps a tie from passing a rule.
NOISE_SDS = 1.645  # the standard normal's 95th percentile
# The thresholds of the suggestion were chosen on tables of the kinds in benchmarks/rank_rules.py.
# Unless some cumulative share passes that of noise by so many standard deviations, there is no component.
SIGNAL_SDS = 3.5
# With many thousands of variables the draws hardly vary, and the least flaw in them would be a component.
MODEL_ERROR = 0.02
# To count after one that fails, a component must lie CLEAR_SDS standard deviations above the noise, be
# CLEAR_RATIO times the noise curve, and hold MIN_SHARE of the total.
CLEAR_SDS = 5
CLEAR_RATIO = 1.2
MIN_SHARE = 0.01
MOST_ROUNDS = 4  # how often the noise is drawn, since each draw allows for the components found so far
SAMPLE_GAP = 1.3  # A component must hold so many times what the noisiest sample has left.
MAX_HIDDEN = 5  # the most components that are looked for behind strong ones
EDGE_MARGIN = 1.1  # An eigenvalue under so many times the Marchenko–Pastur edge is noise.
MIN_GAP = 1.5  # The last hidden component must be so many times the next eigenvalue.
# These rules of thumb serve the estimate of each variable's noise.
WHITENING_STEPS = 3
WHITENING_COMPONENTS = 50  # the number of components that are used beyond the first k
# Without these floors on 1 − leverage and on the noise's share, a variable could seem free of noise.
MIN_UNFITTED = 0.05
MIN_UNIQUENESS = 1e-4
NEGLIGIBLE = 1e-100  # A variable with a smaller share of the total is left out, as it could overflow.


class Verdict(StrEnum):
    """How the comparison with noise led to the suggested number of components, k."""

    ROOM_FOR_ONE = auto()  # The table can have only one component, so there is no noise to compare with.
    ONLY_NOISE = auto()  # k is 0, and parallel analysis agrees.
    BARELY_ABOVE_NOISE = auto()  # k is 0, although parallel analysis passes the first component.
    LEADING_ABOVE_NOISE = auto()  # k is the count of parallel analysis, and the next component fails.
    ALL_ABOVE_NOISE = auto()  # k is the count of parallel analysis, and no further component was computed.
    CORRECTED = auto()  # k is above 0, and differs from the count of parallel analysis.


@dataclass(frozen=True)
class Suggestion:
    """The suggested number of components k, and the evidence for it."""

    k: int
    by_rule: dict[str, int]  # the counts of "parallel", "gavish_donoho" and the `scree_rules`
    noise_curve: Vector  # the eigenvalues that unrelated variables stay under 95% of the time
    verdict: Verdict

    def __post_init__(self) -> None:
        # A suggestion that was stored as JSON comes back with its verdict as a plain string.
        object.__setattr__(self, "verdict", Verdict(self.verdict))


@dataclass(frozen=True)
class Noise:
    """The shares of the total that the components of unrelated variables hold, in a number of draws."""

    draws: Matrix  # draws × r
    model_error: float  # a floor on the standard deviation of a share s, as a multiple of s(1 − s)

    def curve(self, deviations: float) -> Vector:
        """Return the r shares that lie so many standard deviations above the mean of the draws."""
        mean = self.draws.mean(axis=0)
        spread = np.maximum(self.draws.std(axis=0, ddof=1), self.model_error * mean * (1 - mean))
        return (mean + deviations * spread) * (1 + ROUNDING)

    def far_above(self) -> Vector:
        """Return the r shares above which a component counts, even after one that does not."""
        return np.maximum(np.maximum(self.curve(CLEAR_SDS), CLEAR_RATIO * self.curve(NOISE_SDS)), MIN_SHARE)


def suggest(
    x: Matrix, d: Decomposition, design: Design = INDEPENDENT, *, progress: Progress = no_progress
) -> Suggestion:
    """Suggest how many components of an n×p table to keep, given its fit `d`.

    This is parallel analysis (Horn), corrected where that is known to fail.
    """
    k = 0
    # Each component that is found makes the samples look less uneven, so the noise is then drawn again.
    for done in range(MOST_ROUNDS):
        plain = Noise(flipped_spectra(x, d, design, k), MODEL_ERROR)
        noise = _behind_real_components(plain, x, d, design)
        known = k
        k = max(k, _count_significant(d, noise), _count_clear(d, plain))
        progress((done + 1) / MOST_ROUNDS)
        if k == known or not design.has_independent_rows:
            break
    curve = noise.curve(NOISE_SDS)
    parallel = _count_leading(d.explained_ratio > curve)
    if k and design.has_independent_rows:
        k = _with_hidden_components(d, k)
    if k > 1:
        k = _count_beyond_one_sample(x, d, k)
    if k == 0 and d.max_rank == 1:
        k = 1
    by_rule = scree_rules(d) | {"parallel": parallel, "gavish_donoho": gavish_donoho(d)}
    noise_curve = curve * d.total / (d.n_samples - d.ddof)
    return Suggestion(k, by_rule, noise_curve, _verdict(d, k, parallel))


def _behind_real_components(noise: Noise, x: Matrix, d: Decomposition, design: Design) -> Noise:
    """Return the noise that each component must pass if all those before it are real.

    Behind a weak real component, the second is the largest of the noise, and would pass the noise's second.
    So it must also pass the noise's first, shrunk to what the earlier components leave. Without scaling that
    does not hold, since the noise's first may be a dominant variable, which an earlier component has taken.
    """
    if d.scaling != "unit":
        return noise
    left = error_curve(d)
    if design.units is not None:
        # The noise's first component lies among the units' means, so what is left of those counts.
        means = d.standardize(unit_means(x, design.units)) * np.sqrt(np.bincount(design.units))[:, None]
        held = ratio(np.sum((means @ d.axes) ** 2, axis=0), np.sum(means**2))
        left = 1 - np.append(0, held.cumsum())
    return replace(noise, draws=np.maximum(noise.draws, noise.draws[:, :1] * left[:-1]))


def scree_rules(d: Decomposition) -> dict[str, int]:
    """Return the counts of the rules that describe the scree plot, and make no claim about noise."""
    return {"elbow": elbow(d), "kaiser": kaiser(d), "broken_stick": broken_stick(d)}


def filling_rank(x: Matrix, d: Decomposition) -> int:
    """Return the rank at which the gaps of an n×p table are first filled. Stored links depend on it."""
    noise = Noise(noise_spectra(x, d) / d.total, 0)
    k = _count_significant(d, noise)
    if d.scaling != "unit":
        k = max(k, _count_to_last((d.explained_ratio > noise.far_above())[: d.max_rank // 2]))
    return _with_hidden_components(d, k) if k else 0


def _count_significant(d: Decomposition, noise: Noise) -> int:
    """Count the leading components above the noise curve, if together they are well above it.

    Without that condition, one table of pure noise in twenty would get a component.
    """
    k = _count_leading(d.explained_ratio > noise.curve(NOISE_SDS))
    together = replace(noise, draws=noise.draws.cumsum(axis=1)).curve(SIGNAL_SDS)
    return k if (d.explained_ratio.cumsum() > together)[:k].any() else 0


def _count_clear(d: Decomposition, noise: Noise) -> int:
    """Count the components up to the last one that is far above the noise.

    A dominant variable, or a very noisy sample, is a component of its own. It is one in the noise too, so it
    fails, and hides those after it. A component that passes has no counterpart in the noise, so each later
    one is compared with the noise's component one place earlier.
    """
    curve = noise.curve(SIGNAL_SDS)
    far_above = noise.far_above()
    count = 0
    in_noise = 0
    for index, share in enumerate(d.explained_ratio[: d.max_rank // 2]):
        if share > far_above[in_noise]:
            count = index + 1
        if share <= curve[index]:
            in_noise += 1
    return count


def _count_beyond_one_sample(x: Matrix, d: Decomposition, k: int) -> int:
    """Count up to the last of k components that holds clearly more than one noisy sample could give it.

    Strong components hide in the noise curve how unevenly noisy the samples are. What each sample has left
    after them shows it. The first component has none before it, and always counts.
    """
    largest = np.max([block[:, 1:].max(axis=0) for block in noise_of_rows(x, d, k - 1)], axis=0)
    return 1 + _count_to_last(d.singular_values[1:k] ** 2 > SAMPLE_GAP * largest)


def _verdict(d: Decomposition, k: int, parallel: int) -> Verdict:
    """Return how the suggested k relates to the count of plain parallel analysis."""
    if d.max_rank == 1:
        return Verdict.ROOM_FOR_ONE
    if k == 0:
        return Verdict.BARELY_ABOVE_NOISE if parallel else Verdict.ONLY_NOISE
    if k != parallel:
        return Verdict.CORRECTED
    return Verdict.ALL_ABOVE_NOISE if k == d.rank else Verdict.LEADING_ABOVE_NOISE


def _with_hidden_components(d: Decomposition, k: int) -> int:
    """Return k, raised by any few weaker components that the first k hide by raising the noise curve.

    They count if, with the noise made equal in all variables, they are above the Marchenko–Pastur edge,
    everything after them is below it, and a clear drop lies between.
    """
    if d.level_counts:  # A category's level has no noise of its own.
        return k
    most = gavish_donoho(d)
    worth = int(np.sum(d.explained_ratio > MIN_SHARE))
    for count in range(k, min(k + MAX_HIDDEN, most, worth, d.max_rank // 2 - 1, d.rank - 1) + 1):
        squares, total = _whitened_spectrum(d, count)
        n, p = d.free_samples - count, d.dimensions - count
        edge = (total - squares[:count].sum()) / (n * p) * (np.sqrt(n) + np.sqrt(p)) ** 2
        if squares[count] < EDGE_MARGIN * edge:
            return count if squares[count - 1] > MIN_GAP * squares[count] else k
    return k


def _whitened_spectrum(d: Decomposition, k: int) -> tuple[Vector, float]:
    """Return the squared singular values of Z and their total, with the noise made equal in all variables.

    Each variable is divided by the standard deviation of the noise that k components leave in it.
    """
    used = d.sum_of_squares > NEGLIGIBLE * d.total
    own = d.sum_of_squares[used] / d.total
    count = k + WHITENING_COMPONENTS
    factor = d.axes[used, :count] * np.sqrt(d.explained_ratio[:count])
    noise = np.ones_like(own)
    for _ in range(WHITENING_STEPS):
        whitened = factor / np.sqrt(noise)[:, None]
        squares, rotation = np.linalg.eigh(whitened.T @ whitened)
        held = (whitened @ rotation[:, -k:]) ** 2
        leverage = np.sum(held / squares[-k:], axis=1)  # the part of its own noise that the fit absorbs
        residual = own - noise * held.sum(axis=1)
        noise = np.maximum(residual / np.maximum(1 - leverage, MIN_UNFITTED), MIN_UNIQUENESS * own)
    whitened = factor / np.sqrt(noise)[:, None]
    return np.asarray(np.linalg.eigvalsh(whitened.T @ whitened), float)[::-1], float(np.sum(own / noise))


def components_for_share(d: Decomposition, share: float) -> int:
    """Return the fewest components that explain this share of the total, or else all that were computed."""
    if not 0 <= share <= 1:
        raise ValueError(f"The share must be from 0 to 1, not {share}.")
    return min(int(np.sum(error_curve(d) > (1 - share) * (1 + ROUNDING))), d.rank)


def elbow(d: Decomposition) -> int:
    """Count the components before the point of the scree plot that lies farthest below its chord.

    The count is at least 1.
    """
    shares = d.explained_ratio
    return max(int(np.argmax(np.linspace(shares[0], shares[-1], d.rank) - shares)), 1)


def kaiser(d: Decomposition) -> int:
    """Count the components above the mean eigenvalue (Kaiser's rule), which is 1 for scaled variables."""
    return _count_leading(d.explained_ratio > (1 + ROUNDING) / d.dimensions)


def broken_stick(d: Decomposition) -> int:
    """Count the leading components that are larger than the matching piece of a stick broken at random."""
    pieces = d.max_rank
    expected = np.cumsum(1 / np.arange(pieces, 0, -1))[::-1] / pieces
    return _count_leading(d.explained_ratio > expected[: d.rank] * (1 + ROUNDING))


def gavish_donoho(d: Decomposition) -> int:
    """Count the components above Gavish and Donoho's optimal hard threshold for a low rank in white noise."""
    short, long = sorted((d.free_samples, d.dimensions))
    beta = short / long
    factor = 2 * (beta + 1) + 8 * beta / (beta + 1 + np.sqrt(beta**2 + 14 * beta + 1))
    shares = d.explained_ratio
    if d.complete:
        median = np.median(np.sqrt(np.pad(shares, (0, short - d.rank)))) ** 2
        return _count_leading(shares > factor * median / _marchenko_pastur_median(beta))
    # The median was not computed, so the noise comes from what the components before each one leave.
    k = np.arange(1, d.rank + 1)
    noise = error_curve(d)[k] / np.maximum((short - k) * (long - k), 1)
    return _count_to_last(shares > factor * long * noise)


def _marchenko_pastur_median(beta: float) -> float:
    """Return the median of the Marchenko–Pastur distribution for the aspect ratio β, by integration.

    With t = 1 + β − 2√β cos θ, the density in θ is proportional to sin²θ / t.
    """
    edges = np.linspace(0, np.pi, 2001)
    middles = (edges[1:] + edges[:-1]) / 2
    mass = np.cumsum(np.sin(middles) ** 2 / (1 + beta - 2 * np.sqrt(beta) * np.cos(middles)))
    return float(1 + beta - 2 * np.sqrt(beta) * np.cos(np.interp(mass[-1] / 2, mass, edges[1:])))


def _count_leading(passed: Mask) -> int:
    """Count the entries that pass before the first one that fails."""
    return int(np.argmin(np.append(passed, False)))


def _count_to_last(passed: Mask) -> int:
    """Count the entries up to and including the last one that passes."""
    return int(np.flatnonzero(passed).max(initial=-1)) + 1
