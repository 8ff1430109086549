"""Made-up files, laid out as survey tools and instruments write them."""

import numpy as np
import pytest

RNG = np.random.default_rng(0)
ITEMS = RNG.integers(1, 6, (12, 3))
COUNTS = RNG.integers(20, 900, (14, 6))
LEVELS = RNG.normal(8, 2, (14, 6)).round(2)
SAMPLES = [f"s{at}" for at in range(1, 7)]
WORDS = np.array(["", "Never", "Rarely", "Sometimes", "Often", "Always"])


def lines(*rows, separator="\t"):
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


def survey(columns, *under, items=ITEMS, names=("q1", "q2", "q3")):
    rows = [[*(cell(at) for cell in columns.values()), *row] for at, row in enumerate(items)]
    return lines([*columns, *names], *under, *rows)


def number(at):
    return 100 + at * 37 % 61


def day(at):
    return f"2025-03-{at + 13} 10:00:00"


SURVEYS = {
    "Qualtrics": {
        "EndDate": day,
        "Status": lambda at: at % 2,
        "Progress": number,
        "Duration (in seconds)": number,
        "ResponseId": "R_{}x".format,
        "RecipientLastName": "Name{}".format,
        "Q_RecaptchaScore": lambda at: at / 20,
        "Q9_Page Submit": number,
    },
    "LimeSurvey": {
        "id": lambda at: at + 1,
        "submitdate": day,
        "lastpage": lambda at: at % 3,
        "seed": number,
        "interviewtime": number,
        "groupTime12": number,
        "G1Q1Time": number,
    },
    "LimeSurvey in German": {
        "Antwort ID": lambda at: at + 1,
        "Datum Abgeschickt": day,
        "Letzte Seite": lambda at: at % 3,
        "Zufallsstartwert": number,
        "Gesamtzeit": number,
    },
    "LimeSurvey in French": {
        "ID de la réponse": lambda at: 2 * at + 3,
        "Date de soumission": day,
        "Tête de série": number,
    },
    "Google Forms": {"Timestamp": day, "Email Address": "p{}@example.org".format, "Score": number},
    "Microsoft Forms": {
        "ID": lambda at: at + 1,
        "Start time": day,
        "Completion time": day,
        "Name": "Name{}".format,
        "Total points": number,
        "Points - q1": lambda at: at % 2,
    },
    "SoSci Survey": {
        "CASE": lambda at: 3 * at + 101,
        "QUESTNNR": lambda at: "base",
        "STARTED": day,
        "TIME001": number,
        "FINISHED": lambda at: at % 2,
        "LASTPAGE": lambda at: 3 + at % 3,
        "TIME_RSI": lambda at: number(at) / 90,
    },
    "KoboToolbox": {
        "_id": lambda at: 30_000_000 + 17 * at,
        "deviceid": lambda at: f"collect:{at % 3}x",
        "_gps_altitude": number,
        "_gps_precision": lambda at: number(at) / 20,
        "_submission_time": day,
        "_submitted_by": lambda at: f"enumerator{at % 2}",
    },
    "no known tool": {
        "who": "p{}".format,
        "GPS lat": lambda at: 37 + at / 9,
        "GPS lon": lambda at: 127 + at / 7,
        "Postal code": lambda at: 10115 + at % 2,
    },
}


@pytest.mark.parametrize("tool", SURVEYS)
def test_bookkeeping_and_locations_start_out_ignored(read, tool):
    table, report = read(survey(SURVEYS[tool]))
    assert np.array_equal(table.values, ITEMS) and not report.questions
    assert list(table.labels) == [next(name for name in SURVEYS[tool] if name not in report.ignored)]
    assert table.groups.empty and not any(name in " ".join(table.notes) for name in report.ignored)


@pytest.mark.parametrize(
    "timings",
    [
        ["interviewtime", "trustTime", "CALMTime", "introTime"],
        ["groupTime7", "trustTime", "CALMTime", "bedTimeTime"],
        ["interviewtime. Gesamtzeit", "trustTime. Fragenzeit: trust"],
        ["trustTime", "CALMTime", "bedTimeTime"],
        ["trustTime", "interviewtime"],
    ],
)
def test_limesurveys_timings_are_ignored_but_not_a_question_about_a_time(read, timings):
    questions = ["trust", "CALM[SQ001]", "bedTime"]
    rows = ([at + 1, day(at), 2, *row, *LEVELS[at, : len(timings)]] for at, row in enumerate(ITEMS))
    table, _ = read(lines(["id", "submitdate", "lastpage", *questions, *timings], *rows))
    assert table.variables == questions


def test_surveymonkey_has_its_items_on_a_second_row(read):
    columns = {
        "Respondent ID": lambda at: 11800000000 + 7 * at,
        "Collector ID": lambda at: 400 + at % 2,
        "Start Date": day,
        "IP Address": "10.0.0.{}".format,
        "First Name": "Name{}".format,
    }
    text = survey(
        columns, [""] * 5 + ["walk", "swim", "ride"], items=WORDS[ITEMS], names=["How often?", "", ""]
    )
    table, _ = read(text)
    assert np.array_equal(table.values, ITEMS) and list(table.labels) == ["Respondent ID"]
    assert [name.split()[-1] for name in table.variables] == ["walk", "swim", "ride"]


def test_a_questions_text_describes_its_variable(read):
    columns = SURVEYS["Qualtrics"]
    texts, ids = (
        [*columns, "How hot?", "How wet?", "How far?"],
        [f'{{"ImportId":"{at}"}}' for at in range(11)],
    )
    table, _ = read(survey(columns, texts, ids, items=WORDS[ITEMS]), ignore=("q3",))
    assert table.descriptions == {"q1": "How hot?", "q2": "How wet?"}


def test_common_words_are_measurements_away_from_their_tool(read):
    columns = {"who": "p{}".format} | dict.fromkeys(
        ["Progress", "Start", "Length", "Score", "Seed", "Latitude"], number
    )
    assert len(read(survey(columns))[0].variables) == 9


def test_bookkeeping_can_be_made_a_variable(read):
    assert read(survey(SURVEYS["Qualtrics"]), roles={"Progress": "variable"})[0].variables[0] == "Progress"


def genes(values, features=lambda at: []):
    return [[f"g{at}", *features(at), *row] for at, row in enumerate(values)]


def summary(*names):
    return [[name, *RNG.integers(20_000, 90_000, 6)] for name in names]


FILES = {
    "featureCounts": (
        COUNTS,
        lines(
            ["# Program:featureCounts"],
            ["Geneid", "Chr", "Start", "End", "Strand", "Length", *SAMPLES],
            *genes(COUNTS, lambda at: [1 + at % 3, 1000 * at, 1000 * at + 70, "+", 71 + at]),
        ),
    ),
    "gene lengths alone": (
        COUNTS,
        lines(["gene_id", "gene_length", *SAMPLES], *genes(COUNTS, lambda at: [900 + at])),
    ),
    "STAR": (
        COUNTS,
        lines(
            ["gene", *SAMPLES],
            *summary("N_unmapped", "N_multimapping", "N_noFeature", "N_ambiguous"),
            *genes(COUNTS),
        ),
    ),
    "STAR without a header": (COUNTS, lines(*summary("N_unmapped", "N_multimapping"), *genes(COUNTS))),
    "HTSeq": (
        COUNTS,
        lines(
            ["", *SAMPLES],
            *genes(COUNTS),
            *summary("__no_feature", "__ambiguous", "__too_low_aQual", "__not_aligned"),
        ),
    ),
    "an early HTSeq": (COUNTS, lines(["", *SAMPLES], *genes(COUNTS), *summary("no_feature", "ambiguous"))),
    "MaxQuant": (
        COUNTS,
        lines(
            [
                "Protein IDs",
                "Peptides",
                "Mol. weight [kDa]",
                "Intensity",
                "Intensity s1",
                *(f"LFQ intensity {name}" for name in SAMPLES),
                "id",
            ],
            *(
                [*row, at]
                for at, row in enumerate(genes(COUNTS, lambda at: [at + 2, 30.5 + at, 9000 + at, 500 + at]))
            ),
            ["REV__Q1", 1, 2.5, 3, 4, *COUNTS[0], 14],
        ),
    ),
    "GCT 1.2": (
        LEVELS,
        lines(["#1.2"], [14, 6], ["Name", "Description", *SAMPLES], *genes(LEVELS, lambda at: ["na"])),
    ),
}


@pytest.mark.parametrize("tool", FILES)
def test_only_samples_are_samples_and_only_genes_variables(read, tool):
    values, text = FILES[tool]
    table, report = read(text, transpose=True)
    assert np.array_equal(table.values, values.T) and table.variables[0] == "g0" and not report.questions


@pytest.mark.parametrize(
    ("name", "flags"),
    [
        ("Protein IDs", ["Reverse", "Potential contaminant", "Only identified by site"]),
        ("Protein IDs", ["Contaminant"]),
        ("protein", ["C: Decoy", "Potential.contaminant"]),
    ],
)
def test_rows_that_maxquant_flags_are_left_out(read, name, flags):
    rows = genes(COUNTS)
    for at, row in enumerate(rows):
        row += ["+" if at == 13 - place else "" for place in range(len(flags))]
    text = lines([name, *SAMPLES, *flags], *rows)
    table, report = read(text, transpose=True)
    assert np.array_equal(table.values, COUNTS[: -len(flags)].T) and report.used.totals == "skip"
    assert not any(flag.lower() in " ".join(table.notes).lower() for flag in flags)
    assert np.array_equal(read(text, transpose=True, totals="read")[0].values, COUNTS.T)


def test_a_plus_is_no_flag_away_from_its_tool(read):
    columns = {"who": "p{}".format, "Reverse": lambda at: "+" if at % 3 else ""}
    assert np.array_equal(read(survey(columns))[0].values, ITEMS)


def test_a_table_of_genes_that_is_not_swapped_asks(read):
    (question,) = read(text := FILES["featureCounts"][1])[1].questions
    assert read(text, **question.reading)[0].values.shape == (6, 14)
    assert not read(text, **question.keep)[1].questions


def test_the_preamble_of_geo_gives_groups(read):
    about = {
        "characteristics_ch1": ["dose: low"] * 3 + ["dose: high"] * 3,
        "taxid_ch1": [9606] * 6,
        "contact_name": ["Someone"] * 6,
    }
    preamble = [
        ["!Series_title", "Made up"],
        [],
        *([f"!Sample_{name}", *cells] for name, cells in about.items()),
    ]
    text = lines(
        *preamble,
        ["!series_matrix_table_begin"],
        ["ID_REF", *SAMPLES],
        *genes(LEVELS),
        ["!series_matrix_table_end"],
    )
    table, _ = read(text, transpose=True)
    assert np.array_equal(table.values, LEVELS.T) and table.samples.tolist() == SAMPLES
    assert table.groups.to_dict("list") == {"dose": ["low"] * 3 + ["high"] * 3}


def test_the_annotation_rows_of_gct_become_groups(read):
    about = [
        ["tissue", "na", "na", *"aabbcc"],
        ["age", "na", "na", 31.5, 40, 52, 28, 61, 45],
        ["batch", "na", "na", *"121212"],
    ]
    text = lines(
        ["#1.3"],
        [14, 6, 2, 3],
        ["id", "symbol", "size", *SAMPLES],
        *about,
        *genes(LEVELS, lambda at: [f"S{at}X", 50.5 + at]),
    )
    table, report = read(text, transpose=True)
    assert np.array_equal(table.values, LEVELS.T) and not report.questions
    assert table.groups.to_dict("list") == {
        "tissue": list("aabbcc"),
        "age": [31.5, 40, 52, 28, 61, 45],
        "batch": list("121212"),
    }


def test_a_first_row_of_classes_is_a_group_with_a_question(read):
    text = lines(["gene", *SAMPLES], ["relapse", 0, 1, 1, 0, 0, 1], *genes(LEVELS))
    table, report = read(text, transpose=True)
    assert np.array_equal(table.values, LEVELS.T) and list(table.groups) == ["relapse"]
    table, report = read(text, transpose=True, **report.questions[0].reading)
    assert table.variables[0] == "relapse" and not report.questions


def test_a_first_sample_without_a_group_stays(read):
    table, _ = read(lines(["gene", *SAMPLES], ["kind", "", *"aabbb"], *genes(LEVELS)), transpose=True)
    assert table.samples.tolist() == SAMPLES


def test_a_first_gene_with_low_counts_stays_a_variable(read):
    table, report = read(
        lines(["gene", *SAMPLES], ["rare", 0, 1, 1, 0, 0, 1], *genes(COUNTS)), transpose=True
    )
    assert table.variables[0] == "rare" and not report.questions


@pytest.mark.parametrize(
    ("head", "names"),
    [
        ("Price,Close,High,Low\nTicker,XYZ,XYZ,XYZ\nDate,,,\n", ["Close", "High", "Low"]),
        ("Price,Close,High,Low\nTicker,XYZ,XYZ,XYZ\n", ["Close", "High", "Low"]),
        (
            "Price,Close,Close,High\nTicker,7203,6758,7203\nDate,,,\n",
            ["Close 7203", "Close 6758", "High 7203"],
        ),
        ("Price,Close,Close,High\nTicker,AB,XYZ,AB\nDate,,,\n", ["Close AB", "Close XYZ", "High AB"]),
    ],
)
def test_a_ticker_row_is_part_of_the_header(read, head, names):
    rows = ([f"2025-03-{at + 13}", *row[:3]] for at, row in enumerate(LEVELS))
    table, _ = read(head + lines(*rows, separator=","))
    assert table.variables == names and np.array_equal(table.values, LEVELS[:, :3])
