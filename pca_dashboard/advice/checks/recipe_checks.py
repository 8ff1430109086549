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
from pca_dashboard.notices import Fix, Notice, check

FEWEST_WAVELENGTHS = 30
NEARLY_ALL = 0.9  # the share of names that must have one form, and the net share of steps in one direction
SHORTEST, LONGEST = 180, 60_000  # nm or cm⁻¹: from ultraviolet to far infrared
FIRST_YEAR, LAST_YEAR = 1700, 2100  # bare numbers that all lie between these are taken for years
_NUMBER = r"\d+(?:[.,]\d+)?(?:[eE]\+?\d+)?"
_SPECTRAL_UNIT = r"(?i)(?<![a-z])(?:nm|[µμ]m|cm\W{0,2}[1¹])(?![a-z])"


def usual_steps(fit: Fit) -> Iterator[Notice]:
    """Return the first check that applies, of those for spectra, compositions, counts and skewed values."""
    if fit.recipe.categories:
        return iter(())
    x = as_read(fit)
    return islice(chain(_spectra(fit, x), _composition(fit, x), count_checks(fit, x), _skewed(fit, x)), 1)


def has_usual_total(fit: Fit) -> bool:
    """Return True if the values are untransformed, and each row adds up to a whole such as 1 or 100."""
    return fit.is_as_read and bool(table_kinds.composition_total(as_read(fit)))


def _wavelengths(names: list[str]) -> Mask:
    """Return which names are those of a spectrum's columns. None are, unless nearly all are.

    Such names differ only in a number, which rises or falls. They have a unit of measurement such as nm, or
    else are bare numbers that cannot be years, ages or hours.
    """
    found = [re.search(_NUMBER, name) for name in names]
    forms = [_without_number(match) if match else None for match in found]
    form, uses = Counter(forms).most_common(1)[0]
    if form is None or uses < max(FEWEST_WAVELENGTHS, NEARLY_ALL * len(names)):
        return np.zeros(len(names), bool)
    has_form = np.array([one == form for one in forms])
    values = np.array([float(match[0].replace(",", ".")) for match in compress(found, has_form) if match])
    are_years = values.min() >= FIRST_YEAR and values.max() <= LAST_YEAR
    is_bare = form.strip() in ("", "X", "x") and values.min() >= SHORTEST and values.max() <= LONGEST
    is_spectral = bool(re.search(_SPECTRAL_UNIT, form)) or (is_bare and not are_years)
    runs_one_way = abs(np.sign(np.diff(values)).mean()) >= NEARLY_ALL
    return has_form if is_spectral and runs_one_way else np.zeros(len(names), bool)


def _without_number(match: re.Match[str]) -> str:
    return match.string[: match.start()] + match.string[match.end() :]


def _spectra(fit: Fit, x: Matrix) -> Iterator[Notice]:
    """Yield the check of spectra that are scaled, or are not corrected for scatter."""
    names = [fit.source.table.variables[column] for column in fit.prepared.needed.tolist()]
    spectral = _wavelengths(names)
    if not (spectral.any() and is_ordered(fit)):
        return
    has_row_step = any(step.across_variables for step in fit.recipe.transforms)
    is_corrected = has_row_step or table_kinds.is_closed(x[:, spectral])
    if not is_corrected and fit.is_as_read:  # after a logarithm, say, the user has a recipe of their own
        if fit.scaling == "unit":
            wording = (
                "These look like spectra. Scaling gives empty stretches as much weight as bands, and "
                "differences in scatter and baseline can hide the chemistry."
            )
        else:
            wording = "These look like spectra. Differences in scatter and baseline can hide the chemistry."
        others = listing(compress(names, ~spectral))
        label = f"Use SNV, unscaled, without {others}" if others else "Use SNV, unscaled"
        fix = Fix(settings_with(fit, "snv"), variables=fit.prepared.needed[~spectral].tolist())
        yield check("spectra", wording).with_fix(label, fix)
    elif fit.scaling == "unit" and spectral.all():
        wording = "These look like spectra. Scaling gives empty stretches as much weight as bands."
        yield check("spectra", wording).with_fix("Do not scale", Fix({"scale": False}))


def _composition(fit: Fit, x: Matrix) -> Iterator[Notice]:
    """Yield the check of rows that are the parts of a whole, unless a step already works across each row."""
    if any(step.across_variables for step in fit.recipe.transforms):
        return
    total = table_kinds.composition_total(x)
    if not total:
        return
    found = check(
        "composition",
        "Each row adds up to {total}, so these are parts of a whole: one can only rise if others fall, which "
        "makes correlations of its own.",
        total=total,
    )
    if np.mean(x == 0) > MOSTLY_ZEROS:
        yield found.with_fix("Use Hellinger, unscaled", Fix(settings_with(fit, "hellinger")))
    else:
        yield found.with_fix("Use centred log-ratios, unscaled", Fix(settings_with(fit, "clr")))


def _skewed(fit: Fit, x: Matrix) -> Iterator[Notice]:
    """Yield the check of skewed variables, which offers a logarithm unless one has been taken."""
    if steps_of(fit) in ("log", "log1p") and table_kinds.is_mostly_skewed(fit.measured(looked_at(fit))):
        yield check(
            "skew",
            "Most variables are strongly skewed even after the logarithm, so a few large values shape the "
            "picture.",
        )
    if fit.is_as_read and (skewed := table_kinds.skewed_count(x)):
        found = check(
            "skew",
            "{count:,} of the {total:,} variables are strongly skewed, so a few large values shape the "
            "picture.",
            count=int(skewed),
            total=x.shape[1],
        )
        smallest = np.fmin.reduce(fit.source.table.values, axis=0)[fit.prepared.columns].min()
        if smallest <= 0:
            yield found.with_fix("Use Log(1 + x)", Fix({"transform": "log1p"}))
        else:
            yield found.with_fix("Use Log", Fix({"transform": "log"}))
