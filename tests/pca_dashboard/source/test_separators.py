import pytest

from pca_dashboard.source.separators import likely_separator


@pytest.mark.parametrize(
    ("cells", "separator"),
    [
        (["liver_1", "liver_2", "lung_1"], "_"),
        (["New York_1.5", "Los Angeles_2.5", "San Jose_3.5"], "_"),
        (["WT-d0-r1", "KO-d7-r2", "KO-d14-r1"], "-"),
        (["120/80", "135/85", "118/76"], "/"),
        (["A,PC,DE", "A,PC,FR", "A,NR,DE"], ","),
        (["Paris, France", "Rio de Janeiro, Brazil", "Oslo, Norway"], ","),
        (["1.5;2.25;3", "2.5;1.75;4"], ";"),
        (["1,5|2,25", "2,5|1,75"], "|"),
        (["20x30", "15x45", "10x10"], "x"),
        (["2.5x3.5", "1.5x4", "1x1"], "x"),
        (["서울 강남구", "부산 해운대구", "대구 중구"], " "),
        (["東京・春", "大阪・夏", "京都・秋"], "・"),
        (["東京　春", "大阪　夏"], "　"),
        (["Baden-Württemberg:2020", "Bayern:2020", "Sachsen-Anhalt:2021"], ":"),
        (["T-cell rep1", "B-cell rep2", "NK rep1"], " "),
        (["ctrl.1", "ctrl.2", "drug.1"], "."),
        (["red;green", "red", "red;green;blue", "blue;green"], ";"),
        (["37.5 ± 0.2", "36.9 ± 0.4"], "±"),
    ],
)
def test_the_character_between_the_parts_is_proposed(cells, separator):
    assert likely_separator(cells) == separator


@pytest.mark.parametrize(
    "cells",
    [
        [],
        ["north", "south"],
        ["s1", "s2"],
        ["O'Brien", "Smith", "Jones"],
        ["서울", "부산"],
        ["#1", "#2"],
        ["A+", "B+"],
    ],
)
def test_cells_of_one_part_get_no_proposal(cells):
    assert likely_separator(cells) == ""
