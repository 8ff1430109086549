"""Checks that offer the usual steps for a kind of table. The first that applies is the only one.

Each looks at the table after the steps that it has, so it stays for as long as its cause does.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, compress, islice

import numpy as np

from pca_core.arrays import Mask, Matrix
from pca_core.prepare import table_kinds
from pca_dashboard.advice.checks.count_checks import count_checks
from pca_dashboard.advice.checks.recipe_facts import MOSTLY_ZEROS, as_read, looked_at, settings_with, steps_of
from pca_dashboard.messages import listing
from pca_dashboard.model.fit import Fit
from pca_dashboard.model.variables.variable_order import is_ordered
from pca_dashboard.notices import Check, Fix

FEWEST_WAVELENGTHS = 30
SHORTEST, LONGEST = 180, 60_000  # nm or cm⁻¹: from ultraviolet to far infrared
YEARS = 1700, 2100
_NUMBER = r"\d+(?:[.,]\d+)?(?:[eE]\+?\d+)?"
_SPECTRAL_UNIT = r"(?i)(?<![a-z])(?:nm|[µμ]m|cm\W{0,2}[1¹])(?![a-z])"


def usual_steps(fit: Fit) -> Iterator[Check]:
    if fit.recipe.categories:
        return iter(())
    x = as_read(fit)
    return islice(chain(_spectra(fit, x), _composition(fit, x), count_checks(fit, x), _skewed(fit, x)), 1)


def has_usual_total(fit: Fit) -> bool:
    return fit.is_as_read and bool(table_kinds.composition_total(as_read(fit)))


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
    names = [fit.source.table.variables[column] for column in fit.prepared.needed.tolist()]
    if not ((spectral := _wavelengths(names)).any() and is_ordered(fit)):
        return
    scaled = "Scaling gives empty stretches as much weight as bands"
    is_corrected = any(step.across_variables for step in fit.recipe.transforms) or table_kinds.is_closed(
        x[:, spectral]
    )
    if not is_corrected and fit.is_as_read:  # after a logarithm, say, the user has a recipe of their own
        scatter = "differences in scatter and baseline can hide the chemistry"
        text = f"{scaled}, and {scatter}" if fit.scaling == "unit" else scatter.capitalize()
        others = listing(compress(names, ~spectral))
        yield Check(
            "spectra",
            f"These look like spectra. {text}.",
            f"Use SNV, unscaled, without {others}" if others else "Use SNV, unscaled",
            Fix(settings_with(fit, "snv"), variables=fit.prepared.needed[~spectral].tolist()),
        )
    elif fit.scaling == "unit" and spectral.all():
        yield Check("spectra", f"These look like spectra. {scaled}.", "Do not scale", Fix({"scale": False}))


def _composition(fit: Fit, x: Matrix) -> Iterator[Check]:
    if any(step.across_variables for step in fit.recipe.transforms):
        return
    if whole := table_kinds.composition_total(x):
        name, title = (
            ("hellinger", "Hellinger") if np.mean(x == 0) > MOSTLY_ZEROS else ("clr", "centred log-ratios")
        )
        yield Check(
            "composition",
            f"Each row adds up to {whole}, so these are parts of a whole: one can only rise if others fall, "
            "which makes correlations of its own.",
            f"Use {title}, unscaled",
            Fix(settings_with(fit, name)),
        )


def _skewed(fit: Fit, x: Matrix) -> Iterator[Check]:
    cause = "so a few large values shape the picture"
    if steps_of(fit) in ("log", "log1p") and table_kinds.is_mostly_skewed(fit.measured(looked_at(fit))):
        yield Check("skew", f"Most variables are strongly skewed even after the logarithm, {cause}.")
    if fit.is_as_read and (skewed := table_kinds.skewed_count(x)):
        has_zeros = np.fmin.reduce(fit.source.table.values, axis=0)[fit.prepared.columns].min() <= 0
        yield Check(
            "skew",
            f"{skewed:,} of the {x.shape[1]:,} variables are strongly skewed, {cause}.",
            "Use Log(1 + x)" if has_zeros else "Use Log",
            Fix({"transform": "log1p" if has_zeros else "log"}),
        )
