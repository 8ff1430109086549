"""The words of answers that state an amount, such as "under 1 h", "65+" or "twice a week".

The patterns are for lower-case text without accents.
"""

from pca_dashboard.reading.cells.vocabulary import any_of


def _words(*languages: str) -> str:
    """Return a pattern for any of the languages' words, where it is no part of a longer Latin word."""
    longest_first = sorted(" ".join(languages).split(), key=len, reverse=True)
    return f"(?<![a-z]){any_of(' '.join(longest_first))}(?![a-z])"


# An amount below the number that is stated, as in "under 18".
BELOW = r"<(?!=)|" + _words(
    "under below less fewer before younger shorter within almost nearly",  # English
    "unter weniger vor kurzer junger fast",  # German
    "moins avant presque",  # French
    "menos menor antes casi",  # Spanish
    "미만 이전 거의",  # Korean
    "未満 以前 ほぼ ほとんど",  # Japanese
)
# An amount up to and including the number, as in "18 or under".
AT_MOST = r"<=|[≤≦]|^[~〜]|" + _words(
    "up_to at_most max maximum (?:or|and|&)_(?:less|fewer|under|below|younger) no_more_than",  # English
    "bis hochstens maximal (?:oder|und)_(?:weniger|junger|seltener)",  # German
    "jusqu.a au_plus (?:ou|et)_moins",  # French
    "hasta como_maximo (?:o|y)_menos",  # Spanish
    "이하 이내 까지",  # Korean
    "以下 以内 まで",  # Japanese
)
# An amount above the number, as in "more than 3 h".
ABOVE = r">(?!=)|" + _words(
    "over above more greater after older longer",  # English
    "uber ueber mehr nach langer alter",  # German
    "plus apres",  # French
    "mas mayor despues",  # Spanish
    "초과 넘게",  # Korean
    "超 より多い",  # Japanese
)
# An amount from the number upwards, as in "65+".
AT_LEAST = r">=|[≥≧]|(?<=.)\+|[~〜-]$|" + _words(
    "at_least (?:or|and|&)_(?:more|over|above|older|up|higher|longer|later)",  # English
    "ab mindestens (?:oder|und)_(?:mehr|alter|ofter|haufiger|langer)",  # German
    "au_moins (?:ou|et)_plus",  # French
    "al_menos (?:o|y)_mas",  # Spanish
    "이상 이후",  # Korean
    "以上 以降",  # Japanese
)

# A whole answer that stands for an amount of zero.
NOTHING = _words(
    "none never nothing no no\\s(?!more).* not_at_all zero free i?_(?:do_not|don.t)_.*",  # English
    "kein.* nie niemals nichts (?:gar|uberhaupt)_nicht",  # German
    "aucun.* jamais rien",  # French
    "ningun.* nunca nada",  # Spanish
    ".*(?:없음|없다) (?:전혀_|거의_)?안(?:\\s.*|함|한다) .*지_않(?:음|는다)",  # Korean
    "なし 無し (?:全く|まったく)?(?:ない|.{1,3}ない)",  # Japanese
)
# Numbers in words. "Several" lies between two and many, and counts as three.
NUMBERS = {
    0.5: _words(
        "half_an? half", "(?:eine_)?halben?", "(?:une_)?demie?", "media", "반(?=_(?:년|시간))", "半(?=[年日])"
    ),
    1: _words(
        "one once first",  # English
        "ein eine[mnrs]? einmal",  # German
        "une?",  # French
        "un[oa]",  # Spanish
        "한(?=.?(?:번|달|시간|명|개|잔)) 일(?=주일)",  # Korean
        "一(?=[回度人日週年])",  # Japanese
    ),
    2: _words(
        "two twice second(?!s)",
        "zwei zweimal",
        "deux",
        "dos",
        "두(?=.?(?:번|달|시간|명|개|잔))",
        "二(?=[回度人日週年])",
    ),
    3: _words(
        "three third several (?:a_)?few multiple",  # English
        "drei dreimal mehrmals mehrere",  # German
        "trois plusieurs quelques",  # French
        "tres vari[oa]s algun[oa]s",  # Spanish
        "세(?=.?(?:번|달|시간|명|개|잔)) 여러 몇",  # Korean
        "三(?=[回度人日週年]) 数(?=[回度人日週年])",  # Japanese
    ),
    4: _words("four fourth", "vier viermal", "quatre", "cuatro"),
    5: _words("five fifth", "funf funfmal", "cinq", "cinco"),
    6: _words("six", "sechs", "seis"),
    10: _words("ten", "zehn", "dix", "diez"),
}
# "A" means one only where no count comes before it: in "less than a year", but not in "twice a year".
A_AS_ONE = r"(?:^|(?<=than )|(?<=to )|(?<=under )|(?<=over )|(?<=about )|(?<=within ))an?(?= (?!few))"

# Units of time by their length in days: English, German, French, Spanish, Korean and Japanese.
DAYS = {
    1 / 86400: _words("s secs? seconds", "sek sekunden?", "secondes?", "segundos?", "초(?!과)", "秒"),
    1 / 1440: _words("mins? minutes?", "minuten", "mn", "minutos?", "분", "分"),
    1 / 24: _words("h hrs? hours?", "std stunden?", "heures?", "horas?", "시간", "時間"),
    1: _words("d days?", "tag tagen?", "jours?", "dias?", "일 하루", "日"),
    7: _words("wks? weeks?", "wochen?", "semaines?", "semanas?", "주 주일", "週 週間"),
    30: _words("mos? months?", "monat monaten?", "mois", "mes meses", "개월 달 월", "[かヶケカ箇ヵ]?月"),
    365: _words("y yrs? years?", "jahr jahren?", "ans? annees?", "anos?", "년 연", "年"),
}
# Other units of measurement, as multiples of a gram, a metre or a litre.
MEASURES = {0.001: _words("mg mm ml"), 0.01: _words("cm cl"), 1: _words("g m l"), 1000: _words("kg km")}
# Words that multiply the number before them. Korean and Japanese combine them, as in 천만 for ten million.
MULTIPLES = {
    100: _words("백", "百"),
    1e3: _words("k thousand", "tsd", "mille", "mil", "천", "千"),
    1e4: _words("만", "万"),
    1e6: _words("million", "mio millionen", "millions", "millon millones"),
    1e8: _words("억", "億"),
    1e9: _words("bn billion", "mrd", "milliards?"),
}

# The word before the period of a rate, as in "per week".
PER = "/|" + _words(
    r"per an?(?!_\d) each every",  # English, where "a" is not that of the French range 1 à 3 h
    "pro im am in_der die jede[ns]? alle",  # German
    "par chaque tou(?:te)?s_les",  # French
    "por al a_la cada todos_los",  # Spanish
    "매",  # Korean
    "毎",  # Japanese
)
# The word after the period of a rate, in Korean and Japanese.
PER_AFTER = "(?:에|당|마다|に|あたり)"
# What Korean and Japanese count in a rate, as in 1일 2회 for twice a day.
TIMES = "[회번回度]"
# Single words for a rate, by its period in days: English, German, French and Spanish.
RATES = {
    1: _words("daily everyday", "taglich", "quotidien(?:nement)?", "a_diario diari(?:o|amente)"),
    7: _words("weekly", "wochentlich", "hebdomadaire", "semanal(?:mente)?"),
    14: _words("fortnightly biweekly", "quincenal(?:mente)?"),
    30: _words("monthly", "monatlich", "mensuel(?:lement)?", "mensual(?:mente)?"),
    91: _words("quarterly", "vierteljahrlich", "trimestriel", "trimestral(?:mente)?"),
    365: _words("yearly annually", "jahrlich", "annuel(?:lement)?", "anual(?:mente)?"),
}
