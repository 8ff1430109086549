"""Which tables are taken for long ones, and which part each of their columns gets."""

import numpy as np
import pandas as pd
import pytest

from pca_dashboard.table import Reading
from pca_server.uploads.options import changed_reading
from tests.pca_dashboard.reading.shapes.long_tables import (
    PLACES,
    YEARS,
    coded_dimensions,
    crossed,
    is_same,
    packed,
    stacked_units,
    widened,
    with_codes,
)

KINDS = {
    *("may_be_long", "may_not_be_long", "stacked_blocks", "parts_exchanged", "further_dimension"),
    *("breakdown_total", "unlike_averaged", "other_values"),
}
WELLS = [f"W-{at:02}" for at in range(1, 13)]
IONS = ["Na", "Cl", "Fe", "NO3"]
OF_IONS = {"Na": 40, "Cl": 90, "Fe": 0.1}
KOREAN = ["가온군", "누리시", "다솜구", "라온시", "마루군", "보람시"]
JAPANESE = ["北町", "南町", "東村", "西村", "中市", "港区", "山郡"]
BY_YEAR = {str(year): 5 for year in YEARS}
YEAR_NAMES = list(BY_YEAR)


def asked(report):
    return [one for one in report.questions if one.kind in KINDS]


def case(table, samples, variables, values, answers=(), written=None):
    """Return a file's text, the table that it means, and the buttons that lead there."""
    text = (table if written is None else written).to_csv(index=False, sep="\t")
    return text, widened(table, samples, variables, values), answers


def long_cases():
    ions = crossed({"name": IONS, "core": WELLS}, sizes=OF_IONS, value=1)
    yield "the variables' column is called name, and comes first", case(ions, ["core"], ["name"], ["value"])
    nested = ions.assign(method=ions.name.map({"Na": "ICP", "Fe": "ICP"}).fillna("IC"))
    yield "with a method for each variable", case(nested, ["core"], ["name"], ["value"])
    plain = crossed({"a": IONS, "b": PLACES}, sizes=OF_IONS, c=1)
    yield "without a helpful heading", case(plain, ["b"], ["a"], ["c"])
    alike = crossed({"Stoff": IONS, "Brunnen": WELLS}, Gehalt=5).drop([3, 20])
    yield "of like sizes, with gaps", case(alike, ["Brunnen"], ["Stoff"], ["Gehalt"])
    expression = {f"Gx{at}": 1.3**at for at in range(30)}
    genes = crossed({"x": list(expression), "y": PLACES[:4]}, sizes=expression, z=9)
    yield "more variables than samples", case(genes, ["y"], ["x"], ["z"], ["Exchange them"])
    dated = crossed({"when": [f"2024-03-0{at}" for at in range(1, 8)], "what": IONS}, mg=3)
    yield "dates as samples", case(dated, ["when"], ["what"], ["mg"])
    yearly = crossed({"시군": KOREAN, "기준": YEARS, "작물": ["쌀", "보리", "콩"]}, 톤=70)
    yield "places and years in Korean", case(yearly, ["시군", "기준"], ["작물"], ["톤"])
    two = crossed({"市町村": JAPANESE, "年度": YEARS, "区別": ["若年", "壮年", "老年"]}, 人口=900, 割合=0.2)
    yield "two measures", case(two, ["市町村", "年度"], ["区別"], ["人口", "割合"], ["Pivot it"])
    sized = crossed(
        {"town": PLACES, "yr": YEARS, "fuel": ["gas", "oil"]},
        sizes={"Arden": 90, "Hale": 20},
        homes=900,
        cost=4,
    )
    yield (
        "two measures in towns of all sizes",
        case(sized, ["town", "yr"], ["fuel"], ["homes", "cost"], ["Pivot it"]),
    )
    trials = crossed({"who": WELLS, "task": ["easy", "hard", "dual"]}, rt=400, hits=0.4)
    yield "two measures without years", case(trials, ["who"], ["task"], ["rt", "hits"], ["Pivot it"])
    priced = crossed({"shop": PLACES, "item": IONS}, amount=30, price=2)
    yield (
        "a second measure beside telling headings",
        case(priced, ["shop"], ["item"], ["amount", "price"], ["Pivot it", "Read them too"]),
    )
    yield (
        "codes beside names",
        case(
            coded_dimensions(), ["Kreis", "Stand"], ["Erhebung", "Zweig"], ["Wert"], ["Make them variables"]
        ),
    )
    depths = crossed({"lake": PLACES, "layer": ["top", "bottom"], "analyte": IONS}, result=4)
    yield "a further dimension of the samples", case(depths, ["lake", "layer"], ["analyte"], ["result"])
    units = crossed(
        {"unit": ["EUR", "PC_GDP"], "indic": ["tax", "debt"], "geo": PLACES, "TIME_PERIOD": YEARS},
        OBS_VALUE=7,
    )
    flagged = units.assign(OBS_FLAG=np.where(units.index % 9, "", "p"))
    yield "units as a dimension", case(flagged, ["geo", "TIME_PERIOD"], ["unit", "indic"], ["OBS_VALUE"])
    scaled = crossed(
        {"pays": PLACES, "base": ["milliers", "taux"], "indicateur": IONS}, sizes={"milliers": 800}, valeur=2
    )
    yield "a further dimension of other sizes", case(scaled, ["pays"], ["base", "indicateur"], ["valeur"])

    rated = crossed({"vp": range(101, 121), "skala": ["Angst", "Freude", "Wut"]}, punkte=10).round()
    yield "more ids than different values", case(rated, ["vp"], ["skala"], ["punkte"], ["Pivot it"])

    beside = ["Put them side by side"]
    stacked = stacked_units()
    yield "stacked units", case(stacked, ["geo"], ["measure"], YEAR_NAMES, beside)
    yield "stacked and packed", case(stacked, ["geo"], ["measure"], YEAR_NAMES, beside, packed(stacked))
    nameless = packed(stacked, separator="|").rename(columns={"freq|measure|geo": "key"})
    yield "packed under one heading", case(stacked, ["geo"], ["measure"], YEAR_NAMES, beside, nameless)
    rates = with_codes(crossed({"Nation": PLACES, "Reihe": ["Inflation", "Zins"]}, **BY_YEAR), Reihe="R.{}")
    yield "stacked rates of one size", case(rates, ["Nation"], ["Reihe"], YEAR_NAMES, beside)
    months = crossed(
        {"u": ["THS", "RT", "IDX"], "g": PLACES}, sizes={"THS": 900}, Jan=2, Feb=2, Mar=2, Apr=2, May=2
    )
    yield (
        "packed, with months as columns",
        case(months, ["g"], ["u"], list(months)[2:], beside, packed(months, 2)),
    )
    crops = crossed(
        {"구분": ["면적", "생산량"], "곳": KOREAN}, sizes={"생산량": 300}, 쌀=9, 보리=4, 콩=2, 밀=1, 팥=1
    )
    yield (
        "stacked, with crops as columns",
        case(crops, ["곳"], ["구분"], ["쌀", "보리", "콩", "밀", "팥"], beside),
    )


LONG = dict(long_cases())


@pytest.mark.parametrize("name", LONG)
def test_a_long_table_is_right_at_once_or_by_its_questions(read, name):
    text, wide, answers = LONG[name]
    reading = Reading()
    table, report = read(text)
    for label in answers:
        offers = {one.label: one.reading for one in report.questions}
        reading = changed_reading(reading, offers[label], {})
        table, report = read(text, **reading.model_dump())
    assert is_same(table, wide)


@pytest.mark.parametrize("name", LONG)
def test_either_answer_is_accepted_and_ends_the_question(read, name):
    text = LONG[name][0]
    for doubt in asked(read(text)[1]):
        for answer in (doubt.reading, doubt.keep):
            assert doubt.text not in [one.text for one in read(text, **answer)[1].questions]


def tidy_cases():
    rng = np.random.default_rng(1)
    panel = {"country": PLACES, "year": YEARS}
    sizes = {"Arden": 900, "Brill": 40}
    yield "a panel", crossed(panel, gdp=900, life=40, births=2, urban=30)
    yield "a panel of two measurements", crossed(panel, gdp=900, life=40)
    yield (
        "a panel of counts in countries of all sizes",
        crossed(panel, sizes=sizes, cases=90, deaths=4, tests=700),
    )
    yield "a panel with codes", with_codes(crossed(panel, a=1, b=20, c=300), country="C{}")
    quarters = {"지역": KOREAN, "분기": ["1분기", "2분기", "3분기"]}
    yield "a Korean panel by quarter", crossed(quarters, sizes={"가온군": 70}, 매출=900, 고용=40, 수출=7)
    days = {"station": PLACES, "day": [f"2024-05-0{at}" for at in range(1, 6)]}
    yield "stations by day", crossed(days, rain=3, wind=9)
    yield "a field trial", crossed({"block": list("ABCD"), "variety": PLACES}, grain=5, straw=8, height=90)
    yield (
        "a factorial design",
        crossed({"Boden": ["Sand", "Ton"], "Licht": ["hell", "dunkel"], "Art": PLACES}, a=1, b=9, c=70),
    )
    yield (
        "before and after",
        crossed({"id": WELLS, "visit": ["pre", "post"]}, sbp=90, dbp=60, pulse=50, bmi=18),
    )
    yield "a sensory panel", crossed({"judge": WELLS[:5], "wine": PLACES}, sweet=3, sour=3, body=3, oak=3)
    by_year = crossed({"country": PLACES}, sizes=sizes, **BY_YEAR)
    yield "a column for each year", by_year
    yield "a column for each year, and a group", by_year.assign(bloc=["east", "west"] * 4)
    yield "names with commas", by_year.assign(country=by_year.country + [", North", ", South"] * 4)
    animals = crossed(
        {"kind": ["mouse", "horse"], "tag": WELLS}, sizes={"horse": 900}, mass=1, heart=0.1, food=2
    )
    yield "groups of other sizes", animals.assign(tag=[f"T{at}" for at in range(24)])
    people = pd.DataFrame(
        {name: rng.choice([f"{name}{at}x" for at in range(3)], 90) for name in ("job", "town", "diet")}
    )
    yield (
        "people with groups and two numbers",
        people.assign(age=rng.integers(20, 70, 90), pay=rng.normal(9, 1, 90)),
    )
    yield "people with groups and one number", people.assign(pay=rng.normal(9, 1, 90))
    yield "months of years", crossed({"year": YEARS, "month": ["Jan", "Feb", "Mar", "Apr"]}, sales=40)
    goods = crossed({"product": WELLS}, sizes={"W-01": 300}, price=4, stock=90, sold=20)
    yield "goods with their units", goods.assign(unit=["kg", "box", "litre"] * 4, aisle=["a1", "a2"] * 6)


TIDY = dict(tidy_cases())


@pytest.mark.parametrize("name", TIDY)
def test_a_tidy_table_is_not_taken_for_a_long_one(read, name):
    _, report = read(TIDY[name].to_csv(index=False))
    assert report.used.kind == "table" and not asked(report)


def test_a_dimension_goes_by_its_words_and_not_by_its_code(read):
    long = with_codes(
        crossed({"Ort": PLACES, "Merkmal": ["Miete", "Lohn"]}, Wert=5), Ort="K{}X", Merkmal="M{}"
    )
    table, report = read(long.to_csv(index=False))
    assert table.variables == ["Miete", "Lohn"] and table.samples.tolist() == PLACES
    assert not report.questions


def test_blocks_are_not_put_side_by_side_unasked(read):
    table, report = read(packed(stacked_units()).to_csv(index=False, sep="\t"))
    assert table.values.shape == (16, 3) and "“KG_HAB” and “PC”" in asked(report)[0].text


def test_an_ignored_column_never_names_the_variables(read):
    text = crossed({"lake": PLACES, "owner": ["Kim", "Lee"], "analyte": IONS}, result=4).to_csv(index=False)
    table, report = read(text, roles={"owner": "ignored"})
    assert table.variables == IONS and not asked(report)


def test_an_exchange_that_would_leave_one_sample_is_not_offered(read):
    _, report = read(crossed({"mark": ["x", ""], "place": PLACES}, q=4).to_csv(index=False), kind="long")
    assert "parts_exchanged" not in [one.kind for one in report.questions]
