import pytest
import webencodings

from pca_dashboard.reading import ENCODINGS


@pytest.mark.parametrize(
    ("codec", "names", "encoding"),
    [
        ("utf-8-sig", "Größe,Höhe", "utf-8"),
        ("utf-16", "국어,영어", "utf-16le"),
        ("cp949", "국어 점수,영어 점수", "euc-kr"),
        ("cp932", "国語の点,英語の点", "shift_jis"),
        ("iso2022_jp", "国語の点,英語の点", "iso-2022-jp"),
        ("cp1252", "Größe,Höhe", "windows-1252"),
        ("cp1250", "Délka řeky,Šířka", "windows-1250"),
        ("cp1251", "Длина,Ширина", "windows-1251"),
        ("cp874", "ความยาว,ความกว้าง", "windows-874"),
        ("gbk", "语文成绩,数学成绩", "gb18030"),
    ],
)
def test_encodings(read, codec, names, encoding):
    table, report = read(f"{names}\n1,2\n4,3\n".encode(codec))
    assert (table.variables, report.used.encoding) == (names.split(","), encoding)


def test_the_owner_can_name_the_encoding_of_too_few_letters_to_detect_it(read):
    table, report = read("키,몸\n1,2\n4,3\n".encode("cp949"), encoding="euc-kr")
    assert (table.variables, report.used.encoding) == (["키", "몸"], "euc-kr")


def test_a_language_is_no_hint_for_the_encoding(read):
    content = "when,키,몸\n01/02/2024,1,2\n01/03/2024,4,3\n".encode("cp949")
    plain, _ = read(content)
    for language in ("ko-KR", "en-US"):
        table, report = read(content, language=language)
        assert table.variables == plain.variables
        assert report.used.language == language


def test_letters_far_down_help_to_tell_the_encoding_of_a_short_header(read):
    rows = "".join(f"S{i},0.123456789,{i}.123456789\n" for i in range(12_000))
    text = f"id,x,키\n{rows}서울특별시,1,2\n부산광역시,3,4\n"
    assert read(text.encode("cp949"))[0].variables == ["x", "키"]


def test_a_wrong_encoding_is_noted_and_every_offered_one_is_canonical(read):
    assert "encoding" in read("Größe,Höhe\n1,2\n4,3\n".encode("cp1252"), encoding="utf8")[0].notes[0]
    assert [webencodings.lookup(label).name for label in ENCODINGS] == list(ENCODINGS)


def test_a_letter_that_straddles_the_detectors_sample_does_not_hide_utf8(read):
    for shift in range(3):
        text = "n" * shift + "ame,x\n" + "".join(f"{'표본' * 50}{i},{i % 7}.5\n" for i in range(700))
        assert read(text)[1].used.encoding == "utf-8"
