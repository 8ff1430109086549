import numpy as np
import pytest

from tests.pca_dashboard.reading.structure.clean_table import BODY, VALUES


@pytest.mark.parametrize(
    "text",
    [
        "1,2,3\n4,5,6\n7,8,10\n2,2,1\n",
        "0,1,2\n1,0,5\n2,2,0\n3,1,1\n",
        "1,2,3,4,5\n3,1,4,2,2\n5,5,1,2,3\n2,4,4,1,1\n",
        "1900,2050\n1700,1100\n2500,1300\n900,800\n",
        "900.5,950,700\n1,2,5\n3,1,2\n2,4,1\n",
        "Oslo,1,2,3\nRome,5,1,2\nBern,2,7,1\nRiga,3,3,9\n",
        "Control,1,2,3\nT1,3,1,2\nT2,5,5,1\nT3,2,2,2\n",
        "Wild type,7,2,3\nMutant A,3,1,2\nMutant B,5,5,1\nMutant C,1,1,4\n",
        "Patient,7,2,3\nNurse,3,1,2\nDoctor,5,5,1\nPorter,8,1,4\n",
        "S1,NA,NA,2\nS2,5,1,2\nS3,2,7,1\nS4,3,3,9\n",
        "S1,,,2\nS2,5,1,2\nS3,2,7,1\nS4,3,3,9\n",
        "1.5,oops,2.5\n5,1,2\n2,7,1\n3,3,9\n",
        ",3.5,2.5\n5,1,2\n2,7,1\n3,3,9\n",
        "5.1,3.5,setosa\n4.9,3.0,setosa\n6.1,2.5,other\n6.3,2.2,other\n",
        "1,5;2,5\n3,5;1,0\n2,25;7\n4;3,5\n",
    ],
)
def test_a_first_sample_is_not_taken_for_a_header(read, text):
    table, report = read(text)
    assert len(table.values) == 4
    assert not table.has_header and report.used.header == 0
    assert "no header" in table.notes[0]


@pytest.mark.parametrize(
    ("head", "names"),
    [
        ("plot,2019,2020,2021", ["2019", "2020", "2021"]),
        ("Fläche,400,410,420", ["400", "410", "420"]),
        (",1100.5,1102.5,1104.5", ["1100.5", "1102.5", "1104.5"]),
        ("gene,205,101,307", ["205", "101", "307"]),
        ("plot,area,2020,2021", ["area", "2020", "2021"]),
        ("plot,900 nm,902 nm,904 nm", ["900 nm", "902 nm", "904 nm"]),
        ("plot,10%,50%,20%", ["10%", "50%", "20%"]),
        ("plot,<18,Na,>65", ["<18", "Na", ">65"]),
        ("2019,2020,2021", ["2019", "2020", "2021"]),
        ("Harvest by year,,,\nplot,2019,2020,2021", ["2019", "2020", "2021"]),
        (",Year,Year,Year\nplot,2019,2020,2021", ["2019", "2020", "2021"]),
    ],
)
def test_numbers_can_be_a_header(read, head, names):
    table, _ = read(f"{head}\n{BODY}")
    assert (table.variables, table.values.tolist()) == (names, VALUES)


@pytest.mark.parametrize("head", ["0,1,2", "400,500,600", "2019,2020,2021"])
def test_numbers_can_be_a_header_without_any_names(read, head):
    table, _ = read(head + "\n0.5,0.1,0.3\n0.2,0.9,0.4\n0.7,0.3,0.6\n0.6,0.1,0.8\n")
    assert table.variables == head.split(",")


def test_wavenumbers_under_wavelengths_are_a_second_header_row(read):
    spectra = np.random.default_rng(0).random((6, 15)).round(3)
    rows = [
        ["nm", *range(700, 715)],
        ["1/cm", *range(14300, 14000, -20)],
        *([f"S{i}", *row] for i, row in enumerate(spectra)),
    ]
    table, report = read("\n".join(",".join(map(str, row)) for row in rows))
    assert report.used.header == 2 and table.variables[0] == "700"
    assert np.array_equal(table.values, spectra)
