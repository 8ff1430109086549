"""Long tables for the tests, and the wide ones that pandas makes of them."""

from itertools import product

import numpy as np
import pandas as pd

PLACES = ["Arden", "Brill", "Corve", "Dunlow", "Elmet", "Frome", "Garth", "Hale"]
YEARS = [2018, 2019, 2020]


def crossed(dimensions, seed=0, sizes=None, **values):
    """Return a row for each combination of the dimensions' levels, with a random column for each of `values`.

    `values` gives each column's size, and `sizes` a factor for any level.
    """
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(product(*dimensions.values()), columns=list(dimensions))
    factor = table.map(lambda level: (sizes or {}).get(level, 1)).prod(axis=1)
    for name, size in values.items():
        table[name] = (rng.uniform(1, 2, len(table)) * size * factor).round(3)
    return table


def with_codes(table, **codes):
    """Return the table with a column of codes before each named column. `codes` has each one's format."""
    table = table.copy()
    for name, pattern in codes.items():
        numbers = pd.factorize(table[name])[0] + 1
        table.insert(table.columns.get_loc(name), f"{name}_cd", [pattern.format(at) for at in numbers])
    return table


def widened(table, samples, variables, values):
    """Return the wide table, with its samples in order of first appearance and its columns' names joined."""
    wide = table.pivot(index=samples, columns=variables, values=values)
    wide = wide.reindex(table.set_index(samples).index.unique())
    names = [[str(part) for part in name] for name in wide.columns]
    if len(values) == 1:
        names = [name[1:] for name in names]
    elif values[0][0].isdigit():
        names = [[*name[1:], name[0]] for name in names]
    return wide.set_axis([" ".join(name) for name in names], axis=1)


def is_same(table, wide):
    """Return True if a table that was read has the wide one's variables and values."""
    if sorted(table.variables) != sorted(wide.columns) or table.values.shape != wide.shape:
        return False
    return np.allclose(table.values, wide[table.variables].to_numpy(float), equal_nan=True)


def coded_dimensions():
    """Return a statistics office's table, in which each of four dimensions has a code and a name."""
    dimensions = {"Erhebung": ["Betriebe", "Umsatz"], "Zweig": ["Bau", "Handel", "Verkehr"], "Kreis": PLACES}
    table = crossed(dimensions | {"Stand": [f"{year}/12" for year in YEARS]}, sizes={"Umsatz": 40}, Wert=100)
    return with_codes(table, Erhebung="0{}0", Zweig="{}00", Kreis="0{}000", Stand="20{}0000")


def stacked_units():
    """Return a table with a column for each year, and a block of rows for each unit of measurement."""
    dimensions = {"freq": ["A"], "measure": ["KG_HAB", "PC"], "geo": PLACES}
    return crossed(dimensions, sizes={"KG_HAB": 500}, **{str(year): 3 for year in YEARS})


def packed(table, n_columns=3, separator=","):
    """Return the table with its first columns joined into one."""
    first = table.iloc[:, :n_columns].astype(str)
    joined = first.agg(separator.join, axis=1).rename(separator.join(first.columns))
    return pd.concat([joined, table.iloc[:, n_columns:]], axis=1)
