"""Words that put answers in order, although they are too general to make an answer scale unasked.

The patterns are for lower-case text without accents, blanks or punctuation.
"""

from pca_dashboard.reading.cells.vocabulary import any_of


def _words(*languages: str) -> str:
    """Return a pattern for any of the languages' blank-separated words."""
    return any_of(" ".join(languages))


# The two ends of a scale, which words of degree can modify, and what lies between and beyond them.
LESSER = _words(
    "lowe?r? smalle?r? little few weak mild minor light short slow cold easy young thin soft",  # English
    "cheap worse less fewer negative decreased? early bad poor",  # English
    "niedrig gering klein schwach leicht kurz langsam kalt jung einfach schlechte?r? wenig(?:er)?",  # German
    "bas basse faible petite? legere? courte? lente? froide? facile jeune pire moins negatif",  # French
    "baj[oa] pequen[oa] debil leve liger[oa] cort[oa] lent[oa] facil peor menos poc[oa]",  # Spanish
    "낮(?:음|다|은편(?:이다)?) 적(?:음|다) 작(?:음|다) 약(?:함|하다)? 쉬움 쉽다 짧(?:음|다)",  # Korean
    "느림 하 저 소 소형 경증 불편 감소 악화",  # Korean
    "低い? 少ない 小(?:さい)? 弱い? 軽(?:い|度) 短い 遅い 簡単 易しい 下 減少 減った 悪化",  # Japanese
)
GREATER = _words(
    "highe?r? larger? big many much alot lots strong severe major heavy long fast hot hard",  # English
    "difficult old thick expensive better more positive increased? improved late good",  # English
    "hoch gross stark schwer lang schnell heiss alt schwierig besser gut viel mehr",  # German
    "haute? elevee? grande? forte? longue? rapide chaude? difficile meilleure? mieux plus positif",  # French
    "alt[oa] fuerte grave sever[oa] larg[oa] rapid[oa] dificil mayor mejor mas much[oa]",  # Spanish
    "높(?:음|다|은편(?:이다)?) 많(?:음|다) 큼 크다 강(?:함|하다)? 심(?:함|하다) 어려움 어렵다",  # Korean
    "길다 빠름 상 고 대 대형 중증 편리 증가 개선",  # Korean
    "高い? 多い 大(?:きい)? 強い? 重(?:い|度) 長い 速い 難しい 上 増加 増えた 改善",  # Japanese
)
MIDDLE = _words(
    "medium med mid middle moderate average normal intermediate some ok neutral neither.*",  # English
    "(?:about)?(?:the)?same unchanged nochange (?:just|about)right",  # English
    "mittel mittlere? mittelgross massig durchschnittlich gleich unverandert teilsteils weder.*",  # German
    "moyen moyenne moderee? identique pareil neutre",  # French
    "medi[oa] median[oa] moderad[oa] regular igual neutro",  # Spanish
    "보통(?:이다)? 중 중간 중형 중등도 적당(?:함|하다)? 비슷(?:함|하다)? 변화없음 그저그렇다",  # Korean
    "中 中(?:程度|等度|くらい) 普通 ふつう 変わらない ちょうど[良よい]い どちら(?:と|で)も.*",  # Japanese
)
LEAST = _words(
    "none no absent nil lowest minimal tiny negligible",  # English
    "keine? ohne",  # German
    "aucune? nulle?",  # French
    "ningun[oa] nul[oa] nada",  # Spanish
    "없음 없다 무 최하 정상",  # Korean
    "なし 無し? ない 正常",  # Japanese
)
MOST = _words(
    "extreme highest huge critical profound catastrophic",  # English
    "extrem kritisch",  # German
    "critique",  # French
    "extrem[oa] critic[oa]",  # Spanish
    "최상 특대",  # Korean
    "最高 最上 特大",  # Japanese
)
# Words of degree that go with comparisons, as in "much better". They are as strong as "very".
MUCH = _words(
    "much far extra too",
    "viel deutlich zu",
    "beaucoup bien trop",
    "mucho demasiado",
    "훨씬 너무 많이",
    "ずっと",
)

# What negates a word: at its start in English, German, French, Spanish, Korean and Japanese, or at its end.
NEGATION_BEFORE = _words("not non no un in im ir dis", "nicht", "pas", "des", "안 불 비 전혀", "不 非")
NEGATION_AFTER = _words("하?지(?:않|못).* 없(?:다|음)", "(?:く|で|では|じゃ|して|し|でき)?い?(?:ない|ません)")
# What Korean and Japanese add to a word that is not negated.
AFFIRMATION = _words(
    "[하한있된]다 함 있음 되 [이스]?다 [한은운]?편(?:이다)?", "い だ です で?ある して?い?る する できる"
)

# Scales whose steps have names of their own. Each has a pattern for each step, from the least to the most,
# with its words in English, German, French, Spanish, Korean and Japanese. The scales are those of degree, of
# certainty, of skill, of schooling, of days in health questionnaires, and of the sizes of clothes.
LADDERS = [
    [
        _words("notatall none", "(?:gar|uberhaupt)nicht", "pasdutout", "nada", "전혀", "全く まったく"),
        _words(
            "verylittle veryslightly.* hardly barely",
            "kaum",
            "trespeu",
            "muypoco",
            "거의없다",
            "ほとんどない",
        ),
        _words(
            "a?little a(?:little)?bit slightly",
            "(?:ein)?wenig etwas",
            "(?:un)?peu",
            "(?:un)?poco",
            "조금 약간",
            "少し",
        ),
        _words("somewhat some tosomeextent", "einigermassen", "algo", "다소", "やや 多少"),
        _words(
            "moderately amoderateamount",
            "(?:mittel)?massig",
            "moyennement moderement",
            "moderadamente",
            "보통",
            "まあまあ",
        ),
        _words("quite(?:abit|alot)? fairly", "ziemlich", "assez", "bastante", "꽤 상당히", "かなり"),
        _words("alot much", "viel stark", "beaucoup", "mucho", "많이", "たくさん"),
        _words(
            "very(?:much)? agreatdeal", "sehr(?:viel|stark)?", "tres", "매우(?:많이)? 아주(?:많이)?", "とても"
        ),
        _words(
            "extremely completely",
            "ausserst extrem",
            "extremement enormement",
            "muchisimo",
            "극도로",
            "非常に",
        ),
    ],
    [
        _words(
            "definitely(?:not|no)", "(?:auf)?keinenfall sichernicht", "certainementpas", "definitivamenteno"
        ),
        _words("no n false", "nein", "non", "아니[오요]", "いいえ"),
        _words(
            "probably(?:not|no)",
            "ehernein wahrscheinlichnicht",
            "plutotnon probablementpas",
            "probablementeno",
        ),
        _words(
            "maybe partly partially sometimes mightormightnot",
            "vielleicht teilweise",
            "peutetre",
            "talvez quizas",
        ),
        _words("probably(?:yes)?", "eherja wahrscheinlich", "plutotoui probablement", "probablemente(?:si)?"),
        _words("yes y true", "ja", "oui", "si", "예 네", "はい"),
        _words("definitely(?:yes)?", "(?:auf)?jedenfall sicher", "certainement", "definitivamente(?:si)?"),
    ],
    [
        _words("none", "keine", "aucun", "ninguno", "없음", "なし"),
        _words(
            "beginner novice basic",
            "anfanger grundkenntnisse",
            "debutant",
            "principiante basico",
            "초급",
            "初級 初心者",
        ),
        _words("intermediate", "mittelstufe", "intermediaire", "intermedio", "중급", "中級者?"),
        _words("advanced", "fortgeschritten", "avance confirme", "avanzado", "고급 상급", "上級者?"),
        _words("expert fluent", "experte profi", "experto", "전문가"),
    ],
    [
        _words("none noformal.*", "kein.*abschluss", "aucun.* sansdiplome", "sinestudios", "무학"),
        _words(
            "(?:primary|elementary).*",
            "grundschule",
            "primaire",
            "primaria",
            "초등?(?:학교|졸).*",
            "小学校?.*",
        ),
        _words(
            "middleschool (?:some|lessthan)highschool.*",
            "hauptschul.*",
            "brevet",
            "중(?:학교|졸).*",
            "中(?:学|卒).*",
        ),
        _words("realschul.* mittlerereife"),
        _words(
            "(?:highschool|secondary).*",
            "abitur",
            "bac baccalaureat lycee",
            "secundaria",
            "고(?:등학교|졸).*",
            "高(?:校|卒).*",
        ),
        _words("some(?:college|university).*", "bachillerato", "대학교?재학 대재"),
        _words("associate.*", "전문대.* 초대졸", "(?:専門|短大|短期大).*"),
        _words(
            "bachelor.* college university undergraduate",
            "licence",
            "grado licenciatura",
            "대졸.* 대학교.* 학사",
            "大卒 大学卒?業? 学士",
        ),
        _words("master.* (?:post)?graduate.*", "maestria posgrado", "대학원.* 석사", "大学院.* 院卒 修士"),
        _words("phd doctor.*", "promotion", "박사", "博士"),
    ],
    ["notatall", "severaldays", "morethanhalf(?:of)?thedays", "nearlyeveryday"],
    ["xxs", "xs", "s", "m", "l", "xl", "(?:xxl|2xl)", "(?:xxxl|3xl)"],
]

# An answer beside the scale, for whatever it does not offer. LimeSurvey writes "-oth-".
OTHER = _words(
    "others? oth otherpleasespecify", "sonstiges? anderes?", "autres?", "otr[oa]s?", "기타", "その他"
)
