import pytest


def test_swapping_turns_names_into_variables_and_header_rows_into_columns(read):
    text = "gene,about,A,B,C,D\ndose,,low,low,high,high\ng1,p,1,2,3,4\ng2,q,5,7,6,9\ng3,r,2,0,1,1\n"
    table, _ = read(text, transpose=True, ignore=("B",), roles={"g3": "ignored", "dose": "group"})
    assert (table.variables, table.samples.tolist()) == (["g1", "g2"], ["A", "C", "D"])
    assert table.values.tolist() == [[1, 5], [3, 6], [4, 9]] and table.values.flags.c_contiguous
    assert table.groups["dose"].tolist() == ["low", "high", "high"]


def test_a_row_of_text_becomes_a_group_and_a_total_column_goes_when_swapped(read):
    table, _ = read(
        "v,A,B,C,D,Total\nx,1,2,3,5,11\ny,5,7,6,9,27\nkind,a,a,b,b,\nz,0,1,1,4,6\n", transpose=True
    )
    assert table.variables == ["x", "y", "z"] and table.groups["kind"].tolist() == list("aabb")


def test_swapping_without_names(read):
    table, _ = read("7 1 11\n26 29 56\n", transpose=True)
    assert (table.variables, table.values.tolist(), table.has_header) == (
        ["V1", "V2"],
        [[7, 26], [1, 29], [11, 56]],
        False,
    )


@pytest.mark.parametrize("corner", ["Wavelength (nm)", "cm-1", ""])
def test_wavelengths_name_the_variables_of_swapped_spectra(read, corner):
    table, _ = read(f"{corner},a,b\n400.5,.1,.2\n402.5,.3,.1\n404.5,.2,.9\n", transpose=True)
    assert (table.variables, table.samples.tolist()) == (["400.5", "402.5", "404.5"], ["a", "b"])


def test_a_first_sample_that_merely_rises_stays_a_sample_when_swapped(read):
    assert read("a,b,c\n1,5,2\n4,2,2\n9,3,7\n", transpose=True)[0].samples.tolist() == ["a", "b", "c"]
