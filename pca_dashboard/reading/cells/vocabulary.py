"""The words by which missing values, totals, ids and dates are recognised, in the languages of our users.

The patterns are for lower-case text, in the syntax that Python and Arrow (RE2) have in common.
"""

import re
import unicodedata

import pyarrow as pa
import pyarrow.compute as pc

from pca_dashboard.reading.arrays import Strings


def any_of(words: str) -> str:
    """Return a pattern for any of the blank-separated words. In a word, _ stands for an optional blank."""
    return "(?:" + "|".join(word.replace("_", " ?") for word in words.split()) + ")"


def plain_name(name: str) -> str:
    """Return a column's name as the patterns expect it: "SampleID_2" becomes "sample id 2"."""
    name = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", name))
    return " ".join(re.sub(r"[_.:/\-]", " ", name).lower().split())


def plain_names(names: list[str]) -> Strings:
    """Return the `plain_name` of each name. On a wide table this is quicker than one name at a time."""
    plain = pc.replace_substring_regex(pa.array(names, pa.string()), "([a-z])([A-Z])", r"\1 \2")
    plain = pc.replace_substring_regex(pc.utf8_normalize(plain, "NFKC"), r"[\s_.:/\-]+", " ")
    return pc.utf8_trim_whitespace(pc.utf8_lower(plain))


def is_called(name: str, *patterns: str) -> bool:
    """Return True if the whole of a column's plain name fits any of the patterns."""
    return bool(re.fullmatch("|".join(patterns), plain_name(name)))


def _marks(text: str) -> tuple[str, ...]:
    """Return the blank-separated marks in the text. Within a mark, ~ stands for a blank."""
    return tuple(mark.replace("~", " ") for mark in text.split())


# fmt: off
# What software writes for a missing value. These marks are missing in a column of groups too.
MACHINE_MARKS = _marks(r"""
    na n/a nan -nan null <na> nat \n #n/a #n/a~n/a #na #div/0! #value! #ref! #name? #num! #null! #spill!
    #calc! #error! #nv #wert! #bezug! #zahl! #valeur! #nombre! #nom? #n/d #¡valor! #¡div/0! #¡ref! #valore!
    #valor! #n/b #waarde! #deel/0! #н/д #дел/0! #знач! -1.#ind 1.#qnan
""")
# What people type for a missing value. In a column of groups, "none" or "-" may well be a level.
TYPED_MARKS = _marks("""
    - -- --- – — ― − － ー ‐ . .. ... … ? ?? ？ * ** *** : / _ n.a. n.a n.~a. nd n.d. n.d none nil missing
    unknown no~data not~available (blank) k.a. k.~a. n.v. n.b. fehlt n.c. manquant s/d n.v.t. brak
    н/д нет~данных 결측 결측치 결측값 없음 해당없음 해당~없음 무응답 미응답 모름 미측정 미상 불검출 자료없음
    欠損 欠損値 欠測 なし 無し 該当なし 不明 無回答 未回答 未測定 不検出 缺失 无 無
""")

# A currency before or after a number. In Korean and Japanese encodings, ₩ and ¥ decode as a backslash.
CURRENCY = r"(?:(?:us|r|a|c|hk|nt)?\$|[€£¥₩₹₽\\]|eur|usd|gbp|chf|krw|jpy)"
# A unit of measurement after a number, such as %, kg, °C or mg/L.
UNIT = any_of(r"""
    % ‰ € \$ £ ¥ ₩ ₽ eur usd gbp chf krw jpy kr zł kč 원 천원 만원 円 千円 万円 元
    명 개 점 세 건 회 人 個 点 歳 件 回 °_[cf]? [kmμ]g [kcmnμ]m [mμ]l ms sec min [km]?hz [kmh]pa
    bar psi rpm pp[mb] k?cal k[jn] kwh? m[va] db lbs? km/h m/s [mμ]?g/[dm]?l mg/kg
""")
# Units of measurement of one letter. Such letters also make names, such as the plate well 12G, so they count
# only after a blank (12 g) or after a fraction (1.2m).
SHORT_UNIT = "[gmlshvw]"
# What statistics offices, laboratories and journals put after a number to say that it is provisional or
# significant, or to give its spread: 30.0*, 39.8 (r), 88.3 [note 2], 5.8 p) or 8.0 ± 0.3.
FLAG = r"(?: ?[*†‡]+| ?[(\[](?:[a-z]{1,3}|note ?\d+)[)\]]| ?[a-z]\)| ?(?:±|\+/-) ?[\d.,]+(?: ?[a-f]{1,4})?)"
# A flag of bare letters, as in 31.5 b, 9.5ab or 7 ep.
LETTER_FLAG = "(?:[a-z]|[a-f]{2,4}|[bdefnprsuz]{2,3})"
# The suffixes for sizes, as in 820K or 1.5 Mio., and the power of ten for which each stands.
SIZES = {
    **dict.fromkeys(["k", "tsd", "thousand", "천", "千"], 3), **dict.fromkeys(["만", "万"], 4),
    **dict.fromkeys(["m", "mn", "mln", "mio", "million", "백만", "百万"], 6),
    **dict.fromkeys(["억", "億", "亿"], 8), **dict.fromkeys(["b", "bn", "mrd", "md", "billion"], 9),
    **dict.fromkeys(["t", "tn", "trillion", "조", "兆"], 12),
}

# A laboratory's abbreviations for the least that it can measure, such as LOD, LOQ, MDL or NWG.
DETECTION_LIMIT = any_of(r"[lmu]?lo[dqr] [mi]?dl lld l\.?[dq]\.? m?rl pql nw?g bg l\.o\.[dq]\.? d\.l\.?")
# A limit that is named rather than stated, such as "lod" or "detection limit".
_LIMIT = rf"(?:{DETECTION_LIMIT}|\D*(?:limit|grenze|한계|限界|下限値?))"
# A limit that is either stated ("0.05" or "2 mg/l") or named.
_BOUND = rf"(?:-?[\d.,]*\d(?:e[+-]?\d+)?(?: ?{UNIT})?|{_LIMIT})"
# A value below a limit, such as <0.05, <LOD, ND (<0.1), <0.05 U, 0.5未満 or BDL.
BELOW_LIMIT = "|".join([
    rf"(?:n\.?d\.? ?)?\(?(?:[<≤≦＜]=?|less than|below) ?{_BOUND}\)?(?: [a-z]|\*)?",
    rf"{_BOUND} ?(?:미만|未満)|b[dq]l|blq|blo[dq]",
])
# A value above a limit, such as >200.
ABOVE_LIMIT = rf"(?:[>≥≧＞]=?|greater than|above) ?{_BOUND}"

# The names of rows and columns that sum up the others: totals, then averages, then other statistics.
TOTAL = any_of("""
    totals? grand_total sub-?_total sum summe gesamt gesamtsumme insgesamt gesamtergebnis zwischensumme
    somme sous-total total_général totale totaal suma soma summa totalt i_alt yhteensä razem ogółem celkem
    összesen toplam итого всего сумма 합_계 총_계 소_계 누계 총_합 총합계 계
    合_計 総_計 小_計 計 合计 总计 總計 小计
""")
MEAN = any_of("""
    mean average avg median overall all mittelwert mittel durchschnitt moyenne médiane ensemble media média
    promedio gemiddelde medel średnia průměr среднее 평_균 평균값 중앙값 전_체 전_국
    平_均 平均値 平均点 中央値 全体 全国
""")
STATISTIC = any_of(r"""
    sd s\.d\. std\.?_dev\.? std st\.?_dev\.? standard_deviation se sem var variance min\.? max\.? minimum
    maximum count n stabw standardabweichung varianz anzahl écart-?_type
    표준_편차 분산 최[대소]값? 최댓값 최솟값 최고 최저 標準偏差 分散 最[大小]値? 最[高低]点?
    %?_(?:c\.?v|r\.?s\.?d|vk)\.?_%? rel\.?_std\.?_dev\.?_%? coef\S*_(?:of|de)_variation standard_error range
    q[123] iqr [257][05]% skewness kurtosis variationskoeffizient standardfehler spannweite desviaci.n.*
    변동_계수 상대_표준_편차 표준_오차 変動係数 相対標準偏差 標準誤差
""")
# The names of rows that describe the columns or the run, such as "Detection limit" or "N_unmapped". The name
# alone is enough to leave such a row out.
NOT_A_SAMPLE = any_of(r"""
    (?:(?:lower|upper|method|instrument)_)?(?:detection|reporting|quantifi?[ct]ation)_limits?
    limits?_of_(?:detection|quantifi?[ct]ation|reporting) l[ií]mites?_de_(?:d[eé]tec|[qc]uantifi)\S*
    (?:upper|lower)_limits? (?:nachweis|bestimmungs)grenzen? (?:검출|정량)_한계 (?:検出|定量)(?:限界|下限)値?
    (?:analysis|analytical)_method method_code unit_symbol
""") + "|" + "|".join([
    "n_(?:unmapped|multimapping|nofeature|ambiguous)",  # STAR
    "__ambiguous|(?:__)?(?:no_feature|too_low_aqual|not_aligned|alignment_not_unique)",  # HTSeq
    "unassigned_[a-z_]+",  # featureCounts
    r"(?:rev|con)__\S+",  # MaxQuant's decoys and contaminants
])

# Things that get numbers, and the words for such a number. Together they make headings such as "Plot no".
_THING = any_of("""
    sample subject participant respondent patient student pupil customer client user employee person case
    record row line obs observation specimen animal mouse plot site station serial seq sequence run trial
    batch lot item order part product account household passenger response ticket roll test store gene
""")
_NUMBERED = any_of("id no nr num number code index idx #")
# Headings under which whole numbers are never a measurement, such as "Sample ID", "Patient no" or "ZIP code".
ID = rf"{_THING} ?{_NUMBERED}|(?:no|nr|n°) {_THING}|(?:.* )?id|id [a-z]{{3}}.*|.+ nr|" + any_of(r"""
    id\sd[eu]\s.* uid uuid identifier identifiant identificador matricule unnamed_0(?:_\d)?
    (?:zip|post|postal|area|country)_code
    zip plz fips seqn rownames? phone(?:_number)? entrez(?:_gene)? .*nummer .*[^\x00-~]id
    .*번호 .*코드 학번 사번 연번 순번 아이디 .*番号 .*コード 連番 .*编号 .*編號 序号 学号
""")
# Headings that mark an id only if the values bear that out, such as "No", "Plot" or "Key".
MAYBE_ID = f"{_NUMBERED}|{_THING}|" + any_of("n° s[lr]?_no s_n lp num[eé]ro número номер key probe proband")
# Headings of ids that need the most proof, since "Index" may be a price index, and "NO" a gas.
ALSO_A_MEASURE = any_of("no num number index key test order line product response part land lot samples sn")
# What programs and people write over row numbers. R turns an empty heading into "X" or "...1".
ROW_NUMBER = any_of(r"""
    x? x_\d \d unnamed_0(?:_\d)? level_0 column_1 index idx # n no nr num number n° s[lr]?_no s_n lp lfd_nr
    (?:row|line|serial|seq)_(?:id|no|nr|num|number|names?)? obs 번호 연번 순번 番号 連番 序号
""")
# Headings such as "Run" or "Batch no". They head ids in some tables, but in a sample sheet they say when a
# sample was measured.
RUN_ORDER = "(?:.* )?" + any_of("run order seq sequence batch lot trial test injection") + "(?: .*)?"
# Headings of the samples' names, such as "Name", "Sample" or "Country".
NAME = f"(?:.* )?names?|{_THING}|" + any_of("""
    samples label country city state company nom nombre nome naam navn namn nazwa probe proband land stadt
    pays ville país échantillon muestra имя .*이름 .*성명 시료명? 샘플명? 국가명? 지역명? 구분
    .*名前 .*名称 .*名 試料 サンプル 国 都道府県
""")
# Headings of personal details and free text, such as "Email", "Date of birth" or "Comments".
PRIVATE = any_of(r"""
    .*(?:mail|\bphone|telephone|telefon|téléphone|\btel\b|address|adress|comment|remark|\bnotes?\b).*
    .*(?:feedback|password|kommentar|bemerkung|anmerkung|notiz|remarque|comentario|observaci).*
    .*(?:birth|\bdob\b|geburt|naissance|메일|전화|연락처|주소|비고|메모|의견|주민|생년월일).*
    .*(?:メール|電話|住所|備考|コメント|メモ|感想|生年月日|备注).*
""")
# Headings of groups, such as "Species", "Treatment" or "Age group".
CLASS = "(?:.* )?" + any_of("""
    species class group type category treatment condition cluster label target variety cultivar genotype
    tissue diagnosis outcome sex gender art klasse gruppe sorte geschlecht espèce classe groupe sexe grupo
    clase especie .*그룹 .*집단 품종 종 종류 분류 성별 반 .*グループ .*群 品種 種 種類 分類 性別 クラス
""")
# Headings of dates, such as "Date", "Sampling date" or "Timestamp".
DATE = "(?:.* )?" + any_of("""
    (?:date|datetime|time_stamp|.*datum|fecha|дата)(?:\\s.*)?
    .*날짜 .*일자 .*일시 .*[년연]월일? .*日付 .*日時 .*年月日? 日期 시점 時点
""")
# The ordered axis along which a spectrum or a signal is measured, such as "Wavelength (nm)", "m/z" or "Time".
AXIS = any_of(r"""
    wave_(?:length|number).* nm cm_1 1_cm ppm m_z mz raman_shift.* lambda λ freq.* time t 2_theta energy
    wellenl.* wellenzahl.* zeit longueur.* temps 파장.* 파수.* 시간 波長.* 波数.* 時間
""") + r"(?: ?[(\[].*)?"
YEAR = any_of("year yr jahr année annee año ano anno jaar år rok vuosi год 연도 년도 년 年 年度 年份 西暦")
# Headings of a time of day rather than a duration, such as "Start time" or "Sunrise".
CLOCK = "(?:.* )?" + any_of("""
    start started begin end ended clock time_of_day local_time timestamp utc gmt sunrise sunset arrival
    departure .*uhrzeit beginn heure hora .*시각 .*時刻
""") + "(?: .*)?"
MONTH = any_of("month monat mois mes mese maand 월 月")
DAY = any_of("day tag jour día dia giorno dag 일 日")
# Headings of measurements that may happen to count 1, 2, 3 as row numbers do, such as "Day" or "Dose". Any
# heading with a bracket is one too, since the bracket may hold a unit of measurement.
MEASURE = r".*[(\[].*|(?:.* )?" + any_of("""
    [tyz] time days? weeks? months? years? hours? minutes? seconds? age dose depth distance length width
    height weight temp temperature level score count size concentration conc zeit alter tiefe temps
    시간 나이 깊이 時間 年齢
""") + "(?: .*)?"
# The name of a row that continues the header, even if the row holds numbers.
HEADER_ROW = any_of("tickers? symbols?")
# The first heading of a table that a tool writes with a row for each variable.
FEATURES = any_of("geneid id_ref protein_ids")
# The next five patterns are for the headings of a long table, which has a row for each value.
# The column of values, such as "Result" or "Value (mg/L)".
VALUE = "(?:.* )?" + any_of("""
    values? val results? measurement reading answer response rating score amount count abundance
    expression (?:mess)?wert ergebnis antwort valeur résultat réponse valor resultado respuesta .*값 결과
    응답 .*値 結果 回答
""") + r"(?: ?[(\[].*)?"
# The column that says which variable each value belongs to, such as "Analyte" or "Indicator name".
VARIABLE = "(?:.* )?" + any_of("""
    variable analyte parameter determinand measure metric indicator indic feature attribute trait
    question item gene protein metabolite compound element taxon otu sensor channel series ticker symbol
    wavelength analyt merkmal messgröße frage indikator paramètre indicateur analito parámetro indicador
    pregunta .*변수명? .*항목명? .*지표명? 문항 .*変数名? .*項目名? .*指標名? 設問
""") + "(?: (?:name|id|code|label))?"
# A column that qualifies each value, such as "Detection limit", "Flag" or "SD".
VALUE_DETAIL = DETECTION_LIMIT + "|" + any_of(r"""
    .*(?:limit|grenze|uncertainty|error|flag|qualifier|status|한계|限界|下限).* sd se std.* .*\sci
""")
# The column that numbers repeated measurements, such as "Rep" or "Replicate no".
REPLICATE = "(?:.* )?" + any_of("""
    rep replicate repeat repetition wiederholung répétition réplica 반복 反復
""") + "(?: .*)?"
# The column that holds each value's unit of measurement.
UNITS = "(?:.* )?" + any_of("units? uom einheit unité unidad 단위 単位")
# A question that allows several answers, such as "Which do you use? (Tick all that apply)".
SEVERAL_ANSWERS = any_of("""
    .*(?:(?:tick|select|check|choose|mark)_all|all_that_apply|multi_?(?:select|ple_(?:choice|answer|response))).*
    .*(?:mehrfach|choix_multiple|plusieurs|múltiple|복수_응답|중복_응답|모두_(?:선택|고르)|複数回答|複数選択).*
""")
# fmt: on

# Patterns for the start of each month's name, from January to December.
MONTHS = (
    *("jan|jän|ene|gen", "f[eé][bv]", "m[aä]r|mrz|mrt", "a[pvb]r", "ma[yig]|mei", "jun|juin|giu"),
    *("jul|juil|lug", "aug|ao[uû]|ago", "se[pt]", "o[ckut]t", "nov", "d[eéi][cz]"),
)

_HEADINGS = (ID, MAYBE_ID, NAME, DATE, YEAR, AXIS, "species|class|group")
# All the headings under which numbers may be something other than a measurement.
ID_OR_DATE = "|".join([ID, MAYBE_ID, NAME, DATE, YEAR, MONTH, DAY])
# Only the start of a cell is compared with the headings, since a title or a remark may be very long.
_HEADING_CHARACTERS = 100


def is_heading(cell: str) -> bool:
    """Return True if a cell reads like the heading of a first column, such as "Sample" or "Date"."""
    return len(cell) > 1 and is_called(cell[:_HEADING_CHARACTERS], *_HEADINGS)
