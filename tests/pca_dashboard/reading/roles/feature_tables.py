"""Made-up tables with a row for each feature, and tidy tables that look like them."""

import numpy as np


def rng(seed=0):
    return np.random.default_rng(seed)


def text(columns, *above, under=(), separator=","):
    """Write a file from its columns by name, with further rows above and under the names."""
    rows = [*above, list(columns), *under, *zip(*columns.values(), strict=True)]
    return "".join(separator.join(str(cell) for cell in row).replace("nan", "") + "\n" for row in rows)


def bare(values):
    """Write a file without any names."""
    return "".join(",".join(map(str, row)).replace("nan", "") + "\n" for row in values)


def named(names, values):
    return dict(zip(names, values.T, strict=True))


def series(pattern, count):
    return [pattern.format(at + 1) for at in range(count)]


def words(count, seed=0):
    """Return names that belong to no series."""
    return ["".join(rng([seed, at]).choice(list("bcdfgklmaeiou"), 6)).title() for at in range(count)]


def areas(rows, samples, seed=0, zeros=0.0, level=9.0):
    """Return features of very different sizes, in samples of somewhat different sizes."""
    draw = rng(seed)
    logs = draw.normal(level, 1.7, (rows, 1)) + draw.normal(0, 0.25, samples)
    values = np.exp(logs + draw.normal(0, 0.45, (rows, samples))).round(1)
    return np.where(draw.random(values.shape) < zeros, 0, values)


def counts(rows, samples, seed=0, level=4.0):
    return rng(seed).poisson(areas(rows, samples, seed, level=level))


def spectra(points, samples, seed=0):
    draw = rng(seed)
    bands = np.exp(-(((np.linspace(0, 1, points)[:, None] - [0.2, 0.5, 0.8]) / 0.07) ** 2))
    values = bands @ draw.uniform(0.4, 1, (3, samples)) + draw.uniform(0, 0.2, samples)
    return (values + draw.normal(0, 0.003, values.shape)).round(4)


def uniform(low, high, count, digits=2, seed=1):
    return rng([seed, int(high)]).uniform(low, high, count).round(digits)


def whole(low, high, count, seed=1):
    return rng([seed, high]).integers(low, high, count)


def repeated(rows, columns, seed=0):
    """Return the same measurement of each person, taken several times."""
    draw = rng(seed)
    return (draw.normal(70, 12, (rows, 1)) + draw.normal(0, 4, (rows, columns))).round(1)


REPLICATES = [*series("dry_{}", 3), *series("wet_{}", 3)]
TISSUES = ["Liver", "Heart", "Brain", "Lung", "Kidney", "Spleen"]
MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]
ELEMENTS = ["Ca", "Mg", "Fe", "Zn", "Cu", "Mn", "Pb", "Cd", "Sr"]


def _case(front, names, values, *above, under=(), back=None):
    """Return a file, and the table that it holds once it is swapped."""
    return text(front | named(names, values) | (back or {}), *above, under=under), values.T


SWAPPED = {
    "symbols under no heading": _case({"": words(300)}, REPLICATES, np.log2(areas(300, 6)).round(3)),
    "lengths beside counts": _case(
        {"locus": series("b{:04}", 200), "bp": whole(200, 5000, 200)}, REPLICATES, counts(200, 6, level=6)
    ),
    "tissues": _case({"Gene symbol": words(80)}, TISSUES, areas(80, 6)),
    "sparse taxa, with their lineage last": _case(
        {"#OTU ID": series("denovo{}", 120)},
        series("P{}.soil", 9),
        counts(120, 9, level=0),
        back={"taxonomy": [f"k__Bacteria; g__{name}" for name in words(120)]},
    ),
    "peaks by mass and time": _case(
        {"mzmed": np.sort(uniform(80, 900, 90, 4)), "rtmed": uniform(20, 700, 90), "npk": whole(1, 9, 90)},
        series("root{}.mzXML", 7),
        areas(90, 7, zeros=0.1),
    ),
    "German peaks": _case(
        {"Lfd": whole(1, 9000, 40), "Molmasse": uniform(80, 900, 40), "Laufzeit": uniform(1, 20, 40)},
        series("Apfel {}", 8),
        areas(40, 8),
    ),
    "Korean compounds": _case(
        {"성분명": words(25), "머무름시간": np.sort(uniform(2, 40, 25))}, series("김치{}", 6), areas(25, 6)
    ),
    "Japanese spectra": _case({"波長": np.arange(400, 520, 2)}, [*"あいうえお"], spectra(60, 5)),
    "shifts that fall": _case({"shift": np.linspace(9.5, 0.5, 91).round(2)}, words(7), spectra(91, 7)),
    "spectra without names": (
        bare(np.column_stack([np.arange(1100, 1300, 2), spectra(100, 12)])),
        spectra(100, 12).T,
    ),
    "spectra in steps of one": _case({"x": np.arange(350, 450)}, words(5), spectra(100, 5)),
    "classes under the names": _case(
        {"Sample": words(30)}, words(8, 1), areas(30, 8), under=[["Label", *["sick", "well"] * 4]]
    ),
    "elements in wines": _case({"": ELEMENTS}, words(7), areas(9, 7, level=3)),
    "parameters with units": _case(
        {"": ["N (mg/L)", "Salt (%)", "Temp (°C)", "Flow (m/s)", "Oil (g)"]}, words(6), areas(5, 6, level=3)
    ),
    "proteins with gaps, and scores last": _case(
        {"Accession": [f"P{at:05}" for at in range(150)]},
        series("Abundance F{}", 6),
        np.where(rng(3).random((150, 6)) < 0.15, np.nan, areas(150, 6, level=14)),
        back={"# PSMs": whole(1, 200, 150), "calc. pI": uniform(4, 11, 150)},
    ),
    "more scores than samples": _case(
        {"Peak": series("{}", 70)} | named(words(7), uniform(0, 100, (70, 7))),
        series("leaf_{}", 5),
        areas(70, 5),
    ),
    "a blank and a pool at the ends": _case(
        {"Metabolite": words(50)},
        ["Blank", *series("S{}", 6), "QC"],
        np.column_stack([uniform(0, 40, 50), areas(50, 7)]),
    ),
    "a shallow library in front": _case(
        {"gene": words(200)}, REPLICATES, counts(200, 6) // np.array([40, 1, 1, 1, 1, 1])
    ),
    "numbered annotations above the names": _case(
        {"Feature": series("{}", 60), "Mass": uniform(90, 800, 60, 4), "Minutes": uniform(1, 15, 60)},
        series("bark_{}", 10),
        areas(60, 10),
        ["", "", "Site", *["north"] * 5, *["south"] * 5],
        ["", "", "Run", *range(1, 11)],
        ["", "", "Batch", *[1, 2] * 5],
    ),
    "samples told apart by letters": _case(
        {"tx": series("DN{}_c0", 90), "efflen": uniform(200, 4000, 90)},
        ["larvaA", "larvaB", "larvaC", "pupaA", "pupaB", "pupaC"],
        areas(90, 6, 3, zeros=0.2, level=4),
    ),
    "standard scores under a row of sexes": _case(
        {"": words(20)}, series("M{}", 14), rng().normal(size=(20, 14)).round(2), under=[["Sex", *"fm" * 7]]
    ),
    "peaks that are often missed": _case({"": words(90)}, REPLICATES, areas(90, 6, zeros=0.3)),
    "sequences": _case(
        {"": ["".join(rng(at).choice([*"ACGT"], 40)) for at in range(50)]}, words(9), counts(50, 9, level=0)
    ),
    "numbers above the names": _case(
        {"Compound": words(40), "Mass": uniform(90, 800, 40, 4)},
        series("bark_{}", 8),
        areas(40, 8),
        ["", "Dose", *[0, 0, 5, 5, 10, 10, 20, 20]],
    ),
}

TIDY = {
    "firms by years": text({"firm": words(60)} | named(range(2012, 2022), areas(60, 10))),
    "a few countries by many years": text({"": words(6)} | named(series("FY20{:02}", 20), areas(6, 20))),
    "shops by months": text({"": words(5)} | named(MONTHS, areas(5, 12))),
    "Korean months": text({"구분": words(5)} | named(series("{}월", 12), areas(5, 12))),
    "firms without names": bare(np.rint(areas(3000, 8))),
    "weekly weights": text({"rat": words(30)} | named(series("week{}", 6), repeated(30, 6))),
    "repeated measurements": text({"id": series("{}", 40)} | named(series("bp{}", 4), repeated(40, 4))),
    "ratings": text(named([*series("A{}", 5), *series("C{}", 5)], whole(1, 6, (90, 10)))),
    "prices by day": text(
        {"day": series("2024-01-{:02}", 28)} | named(series("fund{}", 5), np.sort(areas(28, 5), axis=0))
    ),
    "sensors over time": text({"Time (s)": np.arange(80) / 2} | named(series("TC{}", 6), spectra(80, 6))),
    "years down": text({"": np.arange(1980, 2020)} | named(words(5), spectra(40, 5))),
    "drugs and their properties": text(
        {"Compound": words(40), "MW": uniform(150, 600, 40), "logP": uniform(-1, 6, 40)}
        | {"TPSA": uniform(20, 140, 40), "HBD": whole(0, 5, 40), "HBA": whole(1, 10, 40)}
    ),
    "foods": text(
        {"Protein": uniform(0, 30, 25), "Fat": uniform(0, 31, 25), "Sugar": uniform(0, 32, 25)}
        | {"Fibre": uniform(0, 28, 25), "Food": words(25)}
    ),
    "samples by genes": text({"": series("S{}", 8)} | named(series("gene{}", 60), counts(60, 8).T)),
    "spectra in rows": text({"": words(9)} | named(range(400, 520, 2), spectra(60, 9).T)),
    "a dilution series in rows": text(
        {"": words(6)} | named(range(400, 520, 2), (spectra(60, 6) * 2.0 ** np.arange(6)).T)
    ),
    "a row of units": text(
        {"": words(20)} | named(words(4, 1), repeated(20, 4)), under=[["", "mm", "mm", "kg", "kg"]]
    ),
    "seasons over repeated names": "town,Spring,Spring,Autumn,Autumn\n,low,high,low,high\n"
    + bare(np.column_stack([words(20), repeated(20, 4)])),
    "crimes in cities": text({"City": words(30)} | named(words(6, 1), counts(30, 6))),
    "bones": text(named(series("len{}", 5), repeated(50, 5)) | {"sex": [*"fm"] * 25}),
    "Korean ages": text({"시군구": words(40)} | named(series("{}0대", 7), counts(40, 7, level=8))),
    "a core": text({"Depth (cm)": np.arange(0, 120, 2)} | named(words(4), spectra(60, 4))),
    "meters by the hour": text({"": words(10)} | named(series("{}:00", 23), areas(10, 23))),
    "soils": text({"": series("S{}", 20)} | named(ELEMENTS, areas(20, 9))),
    "Japanese marks": text({"氏名": words(30)} | named(series("第{}回", 5), repeated(30, 5))),
}
