"""The headings of numbers that are no measurements, and of measurements that may look like such numbers.

The patterns are for a column's `plain_name`.
"""

from pca_dashboard.reading.cells.vocabulary import any_of


def _in_any_language(*words: str) -> str:
    """Return a pattern for any of the words, which are given in a text for each language."""
    return any_of(" ".join(words))


# fmt: off
# What a study numbers: its subjects and places, and the parts of its design.
NUMBERED_THING = _in_any_language(
    # English
    """u?subj(?:ect)? pat(?:ient)? participant resp(?:ondent)? individual indiv person student pupil animal
    mouse rat cow chick tree plant litter herd flock cage tank household hh sire judge panell?ist assessor
    taster rater observer operator consumer interviewer site cent(?:er|re) clinic hosp(?:ital)? inst station
    region district county state province municipality country village farm firm company (?:sub)?_plot
    quadrat transect parcel stratum psu pair rep(?:l|licate|lication|etition)? block blk batch plate session
    run trial expt? experiment cohort wave sample specimen""",
    # German
    """proband(?:in)? vp versuchsperson teilnehmer(?:in)? tier baum pflanze prüfer(?:in)? standort zentrum
    betrieb filiale bezirk kreis gemeinde bundesland parzelle wiederholung wdh sitzung versuch
    durchgang messung probe""",
    # French
    """sujet individu juge dégustateur arbre parcelle placette bloc répétition rép séance essai région
    département commune échantillon""",
    # Spanish
    """sujeto individuo paciente juez catador panelista árbol parcela bloque repetici[oó]n réplica lote
    sesi[oó]n ensayo sitio regi[oó]n provincia municipio muestra""",
    # Korean
    """개체 피험자 대상자 참가자 응답자 환자 패널 평가자 지점 정점 지역 시도 기관 조사구 시험구
    반복 블록 블럭 배치 회차 차수 시료""",
    # Japanese
    """個体 被験者 対象者 参加者 回答者 患者 パネル パネリスト 評価者 地点 地域 施設 調査区 試験区
    反復 ブロック バッチ ロット 試料 検体""",
)
# Headings of classes, whose few whole values are codes.
CLASSES = _in_any_language(
    # English
    r"""(?:\S+\s)?(?:class|group|grp|type|category|cluster|label|target|treatment|variety|cultivar|genotype)
    trt treat arm diet diagnosis status pheno(?:type)? race ethnicity marital(?:_status)? breed""",
    # German
    r"\S*(?:gruppe|klasse|typ|kategorie) sorte behandlung variante diagnose familienstand",
    # French
    "groupe classe catégorie traitement variété modalité",
    # Spanish
    "grupo clase tipo categoría tratamiento variedad",
    # Korean
    r"\S*(?:그룹|집단|유형|구분|분류) 품종 종류 처리구? 반 학년",
    # Japanese
    r"\S*(?:グループ|群|区分|分類) 品種 種類 処理区? クラス 組 学年",
)
SEX = _in_any_language(
    "sex gender",  # English
    "geschlecht",  # German
    "sexe",  # French
    "sexo género",  # Spanish
    "성별",  # Korean
    "性別",  # Japanese
)
# Headings of codes in some tables and of measurements in others, such as a count of species.
CODE_OR_MEASUREMENT = _in_any_language(
    # English
    """species strain condition cond outcome study family team location loc school occupation row col column
    period round visit season series episode
    quarter (?:birth)?_month weekday day_of_(?:the)?_(?:week|month|year) dow doy""",
    "art charge reihe spalte monat quartal wochentag beruf",  # German
    "espèce mois trimestre",  # French
    "especie mes",  # Spanish
    "종 월 분기 요일 직업",  # Korean
    "種 月 四半期 曜日 職業",  # Japanese
)
# Points in time, at which a design repeats its measurements.
OCCASION = _in_any_language(
    "time time_point hour day week month",  # English
    "zeit zeitpunkt termin stunde tag woche monat",  # German
    "temps heure jour semaine mois",  # French
    "tiempo hora día semana mes",  # Spanish
    "시간 일차 주차 일 주",  # Korean
    "時間 日目 日 週",  # Japanese
)
RANK = r"(?:\S+ )?" + _in_any_language(
    "rank ranking rk rnk pos position place",  # English
    "rang platz pl platzierung",  # German
    "classement",  # French
    "puesto posición",  # Spanish
    r"\S*순위 석차 등수",  # Korean
    r"\S*順位 ランク",  # Japanese
)
# A year as a part of a heading, such as "birthyear" or "Baujahr".
OF_A_YEAR = ".*" + _in_any_language(
    "year yr date",  # English
    "jahr",  # German
    "ann[ée]e",  # French
    "año",  # Spanish
    "연도 년",  # Korean
    "年",  # Japanese
) + ".*"

# A word that makes an id of the thing before it, with or without a blank, as in "siteid" or "PATNO".
_NUMBER = _in_any_language(
    "id no cd code key idx #",  # English
    "nr nummer",  # German
    "n° num[ée]ro",  # French
    "c[oó]digo",  # Spanish
)
_THING = f"(?:{NUMBERED_THING}|{CLASSES}|{CODE_OR_MEASUREMENT})"
ID = "|".join([
    f"{_THING} ?{_NUMBER}",
    f"(?:id|code|c[oó]digo|n°) ?(?:de )?{_THING}",
    r"(?:\S+ )?[a-z]*code|c[oó]digo|id ?n[or]",
])
# Headings that only resemble those of ids, such as "distid", or "Plant number", which may be a count.
LIKE_ID = rf"{_THING} ?num(?:ber)?|\S+(?:id|nr|cd)|\S{{3,}}num|\S+ {_NUMBER}|[a-z]{{2,}}[^aeiour]no|(?:id|code) \S+"
# Ordinary words that end so too.
NO_ID = ".*" + _in_any_language(
    "acid lipid humid arid solid liquid fluid valid [ap]aid laid rapid hybrid oid aphid turbid covid [sc]nr",
    "[aei]num",  # the names of metals
    "chlorid fluorid bromid iodid sulfid oxid cyanid amid glycerid peptid",  # German
)

# The two axes of a map, in headings that say so, and as mere letters.
_AXES = _in_any_language(
    r"coord\w* utm\w* gps proj lambert\w*",  # English, French and Spanish
    r"koord\w* gk",  # German
    "좌표 tm",  # Korean
    "座標",  # Japanese
)
_NAMED_AXIS = _in_any_language(
    "easting northing",  # English
    "rechtswert hochwert ostwert nordwert",  # German
)
_IN_METRES = r"(?: ?[(\[].*| m)?"
COORDINATE = rf"(?:.* )?(?:[xyen] ?{_AXES}|{_AXES}\d* ?(?:[xyen]|east|north)|{_NAMED_AXIS}){_IN_METRES}"
MAP_AXIS = _in_any_language(
    "(?:point|pos|map)?_[xy] e n east north",  # English
    "ost nord rw hw",  # German
    "est",  # French
    "este norte",  # Spanish
) + _IN_METRES

# Headings of measurements and counts, beside those of `vocabulary.MEASURE`.
MEASUREMENT = "(?:.* )?" + _in_any_language(
    # English
    """price cost income salary sales revenue population pop area volume mass speed pressure altitude
    elev(?:ation)? total sum amount rating points rate percent pct number_of no_of n_of kg mg cm mm km ml
    k?cal rpm""",
    r"\S*(?:preis|gewicht|höhe|länge|größe|menge|zahl|dauer|druck|fläche) umsatz einwohner dosis",  # German
    "âge prix poids taille hauteur longueur durée nombre_de",  # French
    "edad precio peso altura longitud cantidad",  # Spanish
    r"\S*(?:수|량|액|가격|온도|농도|면적|길이|높이|무게) 연령 인구 체중 고도",  # Korean
    r"\S*(?:数|量|額|価格|温度|濃度|面積|長|高) 人口 体重",  # Japanese
) + "(?: .*)?"
# fmt: on
