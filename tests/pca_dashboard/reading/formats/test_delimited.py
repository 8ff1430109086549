import pytest


@pytest.mark.parametrize("length", [200_000, 3_000_000])
@pytest.mark.parametrize("text", ["word, ", 'a ""line""\n'])
def test_a_very_long_quoted_cell_is_read(read, length, text):
    cell = text * (length // len(text))
    table, report = read(f'name,x,y,remark\na,1,2,"{cell}end"\nb,4,3,short\nc,2,7,other\n')
    assert table.values.tolist() == [[1, 2], [4, 3], [2, 7]]
    assert report.ignored["remark"][0] == cell.replace('""', '"') + "end"


def test_an_open_quotation_early_in_a_long_file_is_refused_with_its_row(refusal):
    assert "Row 3 opens" in refusal('name,x,y\na,1,2\n"b,3,4\n' + "c,5.125,6.125\n" * 200_000)
