import numpy as np

from pca_dashboard.reading import read_table
from pca_dashboard.table import Reading


def test_a_file_of_many_blocks_is_read_whole_with_progress(save, monkeypatch):
    monkeypatch.setattr("pca_dashboard.reading.cells.grid._IN_MEMORY", 1_500_000)
    values = np.random.default_rng(0).normal(size=(40_000, 3))
    names = [f"line\r\nbreak {i}" for i in range(39_999)] + ["마지막 표본입니다"]
    lines = [
        f'"{name}",{",".join(map(repr, row))}\r\n' for name, row in zip(names, values.tolist(), strict=True)
    ]
    shares = []
    table, _ = read_table(
        save(("name,a,b,c\r\n" + "".join(lines)).encode("cp949")), Reading(), progress=shares.append
    )
    assert np.array_equal(table.values, values)
    assert table.samples.tolist() == [name.replace("\r", "") for name in names]
    assert shares == sorted(shares) and len(shares) > 4 and shares[-1] == 1


def test_a_missing_code_that_matches_nothing_is_named(read):
    _, report = read("a,b\n1,-999.0\n3,x\n5,6\n2,1\n", missing_codes=("-999", "-99", "x"))
    assert report.notes == ["No cell matches the missing code “-99”."]
