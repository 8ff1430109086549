"""The words by which missing values, totals, ids and dates are known, in the languages of our users.

Patterns are written for lower-case text, in the syntax that Python and Arrow (RE2) have in common.
"""

import re
import unicodedata


def _any(words: str) -> str:
    """A pattern for any of the blank-separated words. Within a word, _ stands for an optional blank."""
    return "(?:" + "|".join(word.replace("_", " ?") for word in words.split()) + ")"


def plain_name(name: str) -> str:
    """A column's name as the patterns below expect it: "SampleID_2" becomes "sample id 2"."""
    name = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", name))
    return " ".join(re.sub(r"[_.:/\-]", " ", name).lower().split())


def is_called(name: str, *patterns: str) -> bool:
    """Whether a column's name fits any of the patterns."""
    return bool(re.fullmatch("|".join(patterns), plain_name(name)))


def _marks(text: str) -> tuple[str, ...]:
    return tuple(mark.replace("~", " ") for mark in text.split())


# fmt: off
# What software writes for a missing value (~ is a blank). These are missing in a column of groups too.
MACHINE_MARKS = _marks(r"""
    na n/a nan -nan null <na> nat \n #n/a #n/a~n/a #na #div/0! #value! #ref! #name? #num! #null! #spill!
    #calc! #error! #nv #wert! #bezug! #zahl! #valeur! #nombre! #nom? #n/d #¡valor! #¡div/0! #¡ref! #valore!
    #valor! #n/b #waarde! #deel/0! #н/д #дел/0! #знач! -1.#ind 1.#qnan
""")
# What people type. In a column of groups, "none" or "-" may well be a group.
TYPED_MARKS = _marks("""
    - -- --- – — ― − － ー ‐ . .. ... … ? ?? ？ * ** *** : / _ n.a. n.a n.~a. nd n.d. n.d none nil missing
    unknown no~data not~available (blank) k.a. k.~a. n.v. n.b. fehlt n.c. manquant s/d n.v.t. brak
    н/д нет~данных 결측 결측치 결측값 없음 해당없음 해당~없음 무응답 미응답 모름 미측정 미상 불검출 자료없음
    欠損 欠損値 欠測 なし 無し 該当なし 不明 無回答 未回答 未測定 不検出 缺失 无 無
""")

# In Korean and Japanese encodings, ₩ and ¥ decode as a backslash.
CURRENCY = r"(?:(?:us|r|a|c|hk|nt)?\$|[€£¥₩₹₽\\]|eur|usd|gbp|chf|krw|jpy)"
UNIT = _any(r"""
    % ‰ € \$ £ ¥ ₩ ₽ eur usd gbp chf krw jpy kr zł kč 원 천원 만원 円 千円 万円 元
    명 개 점 세 건 회 人 個 点 歳 件 回 °_[cf]? [kmμ]g [kcmnμ]m [mμ]l ms sec min [km]?hz [kmh]pa
    bar psi rpm pp[mb] k?cal k[jn] kwh? m[va] db lbs? km/h m/s [mμ]?g/[dm]?l mg/kg
""")
# Alone after a number these also make names, such as plate well 12G, so they need a blank or a fraction.
SHORT_UNIT = "[gmlshvw]"

TOTAL = _any("""
    totals? grand_total sub-?_total sum summe gesamt gesamtsumme insgesamt gesamtergebnis zwischensumme
    somme sous-total total_général totale totaal suma soma summa totalt i_alt yhteensä razem ogółem celkem
    összesen toplam итого всего сумма 합_계 총_계 소_계 누계 총_합 총합계 계
    合_計 総_計 小_計 計 合计 总计 總計 小计
""")
MEAN = _any("""
    mean average avg median overall all mittelwert mittel durchschnitt moyenne médiane ensemble media média
    promedio gemiddelde medel średnia průměr среднее 평_균 평균값 중앙값 전_체 전_국
    平_均 平均値 平均点 中央値 全体 全国
""")
STATISTIC = _any(r"""
    sd s\.d\. std\.?_dev\.? std st\.?_dev\.? standard_deviation se sem var variance min\.? max\.? minimum
    maximum count n stabw standardabweichung varianz anzahl écart-?_type
    표준_편차 분산 최[대소]값? 최댓값 최솟값 최고 최저 標準偏差 分散 最[大小]値? 最[高低]点?
""")

_THING = _any("""
    sample subject participant respondent patient student pupil customer client user employee person case
    record row line obs observation specimen animal mouse plot site station serial seq sequence run trial
    batch lot item order part product account household passenger response ticket roll test store gene
""")
_NUMBERED = _any("id no nr num number code index idx #")
# Whole numbers under such a name are never a measurement.
ID = rf"{_THING} ?{_NUMBERED}|(?:no|nr|n°) {_THING}|(?:.* )?id|id [a-z]{{3}}.*|.+ nr|" + _any(r"""
    uid uuid identifier identifiant identificador matricule unnamed_0(?:_\d)?
    (?:zip|post|postal|area|country)_code
    zip plz fips seqn rownames? phone(?:_number)? entrez(?:_gene)? .*nummer .*[^\x00-~]id
    .*번호 .*코드 학번 사번 연번 순번 아이디 .*番号 .*コード 連番 .*编号 .*編號 序号 学号
""")
# Such a name marks an id only if the values bear it out.
MAYBE_ID = f"{_NUMBERED}|{_THING}|" + _any("n° s[lr]?_no s_n lp num[eé]ro número номер key probe proband")
# These need the most proof: "Index" may be a price index, and "NO" a gas.
ALSO_A_MEASURE = _any("no num number index key test order line product response part land lot samples sn")
NAME = f"(?:.* )?names?|{_THING}|" + _any("""
    samples label country city state company nom nombre nome naam navn namn nazwa probe proband land stadt
    pays ville país échantillon muestra имя .*이름 .*성명 시료명? 샘플명? 국가명? 지역명? 구분
    .*名前 .*名称 .*名 試料 サンプル 国 都道府県
""")
PRIVATE = _any(r"""
    .*(?:mail|\bphone|telephone|telefon|téléphone|\btel\b|address|adress|comment|remark|\bnotes?\b).*
    .*(?:feedback|password|kommentar|bemerkung|anmerkung|notiz|remarque|comentario|observaci).*
    .*(?:birth|\bdob\b|geburt|naissance|메일|전화|연락처|주소|비고|메모|의견|주민|생년월일).*
    .*(?:メール|電話|住所|備考|コメント|メモ|感想|生年月日|备注).*
""")
CLASS = "(?:.* )?" + _any("""
    species class group type category treatment condition cluster label target variety cultivar genotype
    tissue diagnosis outcome sex gender art klasse gruppe sorte geschlecht espèce classe groupe sexe grupo
    clase especie .*그룹 .*집단 품종 종 종류 분류 성별 반 .*グループ .*群 品種 種 種類 分類 性別 クラス
""")
DATE = "(?:.* )?" + _any("""
    (?:date|datetime|time_stamp|.*datum|fecha|дата)(?:\\s.*)?
    .*날짜 .*일자 .*일시 .*[년연]월일? .*日付 .*日時 .*年月日? 日期 시점 時点
""")
# What a spectrum or a signal is measured along.
AXIS = _any(r"""
    wave_(?:length|number).* nm cm_1 1_cm ppm m_z mz raman_shift.* lambda λ freq.* time t 2_theta energy
    wellenl.* wellenzahl.* zeit longueur.* temps 파장.* 파수.* 시간 波長.* 波数.* 時間
""") + r"(?: ?[(\[].*)?"
YEAR = _any("year yr jahr année annee año ano anno jaar år rok vuosi год 연도 년도 년 年 年度 年份 西暦")
MONTH = _any("month monat mois mes mese maand 월 月")
DAY = _any("day tag jour día dia giorno dag 일 日")
MEASURE = r".*[(\[].*|(?:.* )?" + _any("""
    [tyz] time days? weeks? months? years? hours? minutes? seconds? age dose depth distance length width
    height weight temp temperature level score count size concentration conc zeit alter tiefe temps
    시간 나이 깊이 時間 年齢
""") + "(?: .*)?"
# fmt: on

# The starts of the months' names, as regular expressions.
MONTHS = (
    *("jan|jän|ene|gen", "f[eé][bv]", "m[aä]r|mrz|mrt", "a[pvb]r", "ma[yig]|mei", "jun|juin|giu"),
    *("jul|juil|lug", "aug|ao[uû]|ago", "se[pt]", "o[ckut]t", "nov", "d[eéi][cz]"),
)

_HEADINGS = (ID, MAYBE_ID, NAME, DATE, YEAR, AXIS, "species|class|group")
# Names under which numbers may be no measurement.
ID_OR_DATE = "|".join([ID, MAYBE_ID, NAME, DATE, YEAR, MONTH, DAY])


def is_heading(cell: str) -> bool:
    """Whether a cell reads like the heading of a first column."""
    return len(cell) > 1 and is_called(cell[:100], *_HEADINGS)
