"""The checks of categories: those that should take part, and those whose rare levels weigh too much."""

from collections.abc import Iterator

import numpy as np

from pca_core.inference import checks
from pca_dashboard.messages import count, listing, plural, quoted
from pca_dashboard.model.fit import Fit
from pca_dashboard.notices import Fix, Notice, check
from pca_dashboard.prepare.categories import MOST_LEVELS
from pca_dashboard.source.columns import Columns, levels_of

# A table is mostly categories if it has more than this many for each number. A trial with one yield and two
# factors is not, but a survey with an age and three questions is.
CATEGORIES_PER_NUMBER = 2
# A fix for rare levels leaves out at most this share of the samples, and at most this many.
FEW_SAMPLES, MOST_FIXED_ROWS = 0.1, 5000
SEARCHED_COMPONENTS = 3  # this many components are searched for rare levels
MOST_CATEGORIES_NAMED = 3  # at most this many categories get a check for their rare levels


def mostly_categories(fit: Fit) -> Iterator[Notice]:
    """Yield the offer of FAMD, if the groups that could take part far outnumber the table's numbers."""
    table = fit.source.table
    columns, n_numbers = Columns(table), len(table.variables)
    too_few = CATEGORIES_PER_NUMBER * n_numbers
    if fit.method != "PCA" or len(columns.groups) <= too_few:
        return
    levels = {name: len(levels_of(columns[name].take(fit.prepared.rows))[1]) for name in columns.categorical}
    # The batch cannot take part, since its differences are the ones that are removed.
    usable = [name for name in levels if 1 < levels[name] <= MOST_LEVELS and name != fit.recipe.batch]
    cells = len(fit.x) * (n_numbers + sum(levels[name] for name in usable))
    if len(usable) <= too_few or cells > fit.source.origin.limits.cells:
        return
    wording = plural(
        n_numbers,
        "The picture rests on the table's one column of numbers, and leaves out its {categories:,} columns "
        "of categories. Factor analysis of mixed data (FAMD) uses both kinds.",
        "The picture rests on the table's {numbers:,} columns of numbers, and leaves out its {categories:,} "
        "columns of categories. Factor analysis of mixed data (FAMD) uses both kinds.",
    )
    found = check("mostly_categories", wording, numbers=n_numbers, categories=len(usable))
    yield found.with_fix("Use the categories too", Fix({"category": usable}))


def rare_levels(fit: Fit) -> Iterator[Notice]:
    """Yield the checks of categories with rare levels. The fix leaves out their samples, if those are few."""
    model, n = fit.model, len(fit.x)
    rare = checks.rare_levels(model, min(SEARCHED_COMPONENTS, model.rank))
    for variable in np.unique(model.variable_of[rare])[:MOST_CATEGORIES_NAMED]:
        name = fit.whole_variables[variable]
        columns = np.flatnonzero(rare & (model.variable_of == variable))
        # The mean of a level's column is the share of the samples that have the level.
        levels = [
            f"{quoted(fit.variables[i].removeprefix(f'{name}: '))} ({model.origin[i] * n:,.0f})"
            for i in columns
        ]
        wording = plural(
            len(columns),
            "{name} has a rare level among {samples:,} samples: {levels}.",
            "{name} has rare levels among {samples:,} samples: {levels}.",
        )
        wording += " So few samples weigh heavily, and can make a component of their own."
        found = check("rare_levels", wording, name=name, samples=n, levels=listing(levels))
        rows = fit.prepared.rows[fit.x[:, columns].any(axis=1)]
        if len(rows) <= min(FEW_SAMPLES * n, MOST_FIXED_ROWS):
            yield found.with_fix(f"Leave out {count(len(rows), 'sample')}", Fix(rows=rows.tolist()))
        else:
            yield found.with_fix(f"Leave {name} out", Fix(categories=[name]))
