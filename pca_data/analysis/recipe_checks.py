"""Checks that offer the usual steps for a kind of table. The first that applies is the only one."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, compress, islice

import numpy as np

from pca_core import checks, table_kinds
from pca_core.arrays import Mask, Matrix
from pca_data.analysis.check import Check, Fix
from pca_data.analysis.fit import Fit
from pca_data.analysis.variable_order import is_ordered
from pca_data.messages import listing

LOOKED_AT = 2_000_000  # cells
FEWEST_WAVELENGTHS = 30
SHORTEST, LONGEST = 180, 60_000  # nm or cm⁻¹: from ultraviolet to far infrared
YEARS = 1700, 2100
MOSTLY_ZEROS = 0.3  # past this share, log-ratios would mainly show what the zeros were replaced by
_NUMBER = r"\d+(?:[.,]\d+)?(?:[eE]\+?\d+)?"
_SPECTRAL_UNIT = r"(?i)(?<![a-z])(?:nm|[µμ]m|cm\W{0,2}[1¹])(?![a-z])"


def usual_steps(fit: Fit) -> Iterator[Check]:
    if not fit.is_as_read:
        return iter(())
    x = _as_read(fit)
    return islice(chain(_spectra(fit, x), _composition(x), _row_totals(fit), _skewed(fit, x)), 1)


def has_usual_total(fit: Fit) -> bool:
    return fit.is_as_read and bool(table_kinds.composition_total(_as_read(fit)))


def _as_read(fit: Fit) -> Matrix:
    """Some rows, before filling, which would spoil their totals."""
    rows, columns = fit.prepared.rows, fit.prepared.columns
    return fit.source.table.values[
        np.ix_(rows[:: 1 + len(rows) // max(50, LOOKED_AT // len(columns))], columns)
    ]


def _wavelengths(names: list[str]) -> Mask:
    """The names of a spectrum's columns, if nearly all are such. They rise or fall, and have a unit or else
    are bare numbers that are not years, ages or hours."""
    found = [re.search(_NUMBER, name) for name in names]
    forms = [match and match.string[: match.start()] + match.string[match.end() :] for match in found]
    form, uses = Counter(forms).most_common(1)[0]
    if form is None or uses < max(FEWEST_WAVELENGTHS, 0.9 * len(names)):
        return np.zeros(len(names), bool)
    alike = np.array([one == form for one in forms])
    values = np.array([float(match[0].replace(",", ".")) for match in compress(found, alike) if match])
    are_years = YEARS[0] <= values.min() and values.max() <= YEARS[1]
    is_bare = form.strip() in ("", "X", "x") and values.min() >= SHORTEST and values.max() <= LONGEST
    is_spectral = bool(re.search(_SPECTRAL_UNIT, form)) or (is_bare and not are_years)
    return alike & is_spectral & (abs(np.sign(np.diff(values)).mean()) >= 0.9)


def _spectra(fit: Fit, x: Matrix) -> Iterator[Check]:
    if not ((spectral := _wavelengths(fit.variables)).any() and is_ordered(fit)):
        return
    scaled = "Scaling gives empty stretches as much weight as bands"
    if not table_kinds.is_closed(x[:, spectral]):  # else they are corrected already
        scatter = "differences in scatter and baseline can hide the chemistry"
        text = f"{scaled}, and {scatter}" if fit.scaling == "unit" else scatter.capitalize()
        others = listing(compress(fit.variables, ~spectral))
        yield Check(
            f"These look like spectra. {text}.",
            f"Use SNV, unscaled{f', without {others}' * bool(others)}",
            Fix({"transform": "snv", "scale": False}, variables=fit.prepared.columns[~spectral].tolist()),
        )
    elif fit.scaling == "unit" and spectral.all():
        yield Check(f"These look like spectra. {scaled}.", "Do not scale", Fix({"scale": False}))


def _composition(x: Matrix) -> Iterator[Check]:
    if whole := table_kinds.composition_total(x):
        name, title = (
            ("hellinger", "Hellinger") if np.mean(x == 0) > MOSTLY_ZEROS else ("clr", "centred log-ratios")
        )
        yield Check(
            f"Each row adds up to {whole}, so these are parts of a whole: one can only rise if others fall, "
            "which makes correlations of its own.",
            f"Use {title}, unscaled",
            Fix({"transform": name, "scale": False}),
        )


def _row_totals(fit: Fit) -> Iterator[Check]:
    if r := checks.follows_row_totals(fit.x, fit.model):
        yield Check(
            f"only follows the row totals of these counts (|r| = {r:.2f}), such as sequencing depth or "
            "the size of a district, and not their make-up.",
            "Use log counts per million",
            Fix({"transform": "logcpm", "scale": False}),
            about=0,
        )


def _skewed(fit: Fit, x: Matrix) -> Iterator[Check]:
    if skewed := table_kinds.skewed_count(x):
        has_zeros = np.fmin.reduce(fit.source.table.values, axis=0)[fit.prepared.columns].min() <= 0
        yield Check(
            f"{skewed:,} of the {x.shape[1]:,} variables are strongly skewed, so a few large values shape "
            "the picture.",
            "Use Log(1 + x)" if has_zeros else "Use Log",
            Fix({"transform": "log1p" if has_zeros else "log"}),
        )
