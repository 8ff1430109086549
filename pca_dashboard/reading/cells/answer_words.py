"""The answers of common rating scales, in English, German, French, Spanish, Korean and Japanese.

The patterns are for lower-case text without accents, blanks or punctuation. An underscore in a pattern is
only there to make it readable, and is removed.
"""

import re
import unicodedata
from functools import lru_cache

from pca_dashboard.reading.cells.vocabulary import MACHINE_MARKS, TYPED_MARKS


def _any(words: str) -> re.Pattern[str]:
    """Return a pattern that matches any of the blank-separated alternatives."""
    return re.compile("|".join(words.replace("_", "").split()))


# fmt: off
# Optional and negating endings of Korean words (the first three) and of Japanese words (the last two).
_IS = "(?:이다|임|입니다)?"
_DO = "(?:하다|한다|함|합니다|하는_편이다|한_편이다|하는_편|한_편|스럽다|이다)?"
_NOT = "하?지_않(?:다|는다|음|습니다|은_편이다|는_편이다)"
_JA = "(?:だ|です|である|している|する|できる|した)?"
_JA_NOT = "(?:で|では|じゃ|して|し|でき)(?:い?ない|い?ません|ありません)"

# Rating scales that run both ways. Each topic has a pattern for the answers against, such as "disagree",
# and one for the answers in favour, such as "agree".
_POLES = {
    "agreement": (
        _any(f"""
            i?_disagree i?_do_not_agree dont_agree (?:ich)?_stimme_nicht_zu trifft_nicht_zu lehne_ab
            nicht_einverstanden pas_daccord (?:en)?_desaccord (?:en)?_desacuerdo no_(?:estoy)?_de_acuerdo
            그렇{_NOT} 아니다 아닌_편이다 동의{_NOT} 동의_안_(?:함|한다) 비동의 반대{_DO}
            (?:そう)?思(?:わない|いません) [当あ]てはまらない 同意{_JA_NOT} 反対{_JA} ちがう 違う
        """),
        _any(f"""
            i?_agree (?:ich)?_stimme_zu trifft_zu einverstanden daccord en_accord (?:estoy)?_de_acuerdo
            그렇다 그렇습니다 그러함 그런_편(?:이다)? 그러한_편이다 동의{_DO} 찬성{_DO}
            (?:そう)?思(?:う|います) [当あ]てはまる 同意{_JA} 賛成{_JA}
        """),
    ),
    "satisfaction": (
        _any(f"""
            (?:dis|un|not)_satisfied (?:un|nicht)_zufrieden (?:in|pas)_satisfaite? mecontente?
            (?:in|no)_satisfech[oa]a? 불만족?{_DO} 만족{_NOT} 不満足?{_JA} 満足{_JA_NOT}
        """),
        _any(f"satisfied zufrieden satisfaite? satisfech[oa]a? 만족{_DO} 満足{_JA}"),
    ),
    "importance": (
        _any(f"""
            (?:un|not)_important (?:un|nicht)_wichtig pas_importante? sans_importance
            no_(?:es)?_importante sin_importancia 중요{_NOT} 안_중요{_DO} 重[要視]{_JA_NOT}
        """),
        _any(f"importante? wichtig 중요{_DO} 重[要視]{_JA}"),
    ),
    "likelihood": (
        _any("(?:un|not)_likely unwahrscheinlich (?:im|pas|no)_probable"),
        _any("likely wahrscheinlich probable"),
    ),
    "accuracy": (_any("(?:in|not)_accurate (?:un|not)_true false"), _any("accurate true")),
}
# The strength of an answer without a word of degree, such as a plain "agree".
PLAIN_STRENGTH = 5
# Words of degree, which make an answer stronger or weaker. Each entry has the words, the text that replaces
# them, and the strength, from 1 for "slightly" to 7 for "completely". For example, "not very satisfied"
# becomes "not satisfied" with a strength of 2.
_DEGREES = (
    (_any("not_(?:very|so|too|really)"), "not", 2),
    (_any("weniger wenig nicht_(?:sehr|so)"), "nicht", 2),
    (_any("pas_(?:tres|vraiment) ^peu"), "pas", 2),
    (_any("^poco no_muy"), "no", 2),
    (_any("^nada"), "no", 7),
    (_any("""
        extremely completely totally entirely absolutely definitely fully at_all uberhaupt gar
        ganz_und_gar voll_und_ganz vollkommen vollig vollstandig voll absolut ausserst extrem du_tout
        tout_a_fait totalement completement entierement extremement totalmente completamente
        extremadamente 전혀 전적으로 완전히 まったく 全く 全然 非常に 極めて 大変 たいへん
    """), "", 7),
    (_any("strongly very highly sehr stark tres fortement muy 매우 아주 정말 とても 強く よく"), "", 6),
    (_any("""
        mostly fairly quite ziemlich uberwiegend weitgehend assez bastante 대체로 상당히 おおむね かなり
    """), "", 4),
    (_any("""
        moderately (?:mittel)?massig moyennement moderement moderadamente medianamente まあまあ まあ
    """), "", 3),
    (_any("편이다$"), "편이다", 3),
    (_any("""
        somewhat rather partly partially tend_to eher teilweise plutot algo mas_bien parcialmente
        별로 다소 그다지 あまり やや どちらかと(?:いえ|言え)ば どちらかというと ある程度
    """), "", 2),
    (_any("""
        slightly a_little mildly etwas un_peu legerement un_poco ligeramente 약간 조금 少し すこし
    """), "", 1),
)
# The middle of any rating scale that runs both ways, such as "neither agree nor disagree".
_NEUTRAL = _any(f"""
    neutral neutre neutro neither.* undecided uncertain indifferente? indiferente indecis[oa]?
    (?:stimme)?_weder.* teils_?teils unentschieden mittel ni.+ni.+ 보통{_IS} 중립{_IS} 그저_그렇다
    반반{_IS} どちら(?:と|で)も.* ふつう 普通 中立
""")

# The Korean verbs that follow a word of frequency: affirming ones, and then negating ones.
_OFTEN = "(?:그렇다|있다|있음|한다|함)?"
_SELDOM = f"(?:없다|없음|안_함|안_한다|아니다|그렇{_NOT}|{_NOT})"
# Rating scales that run one way. Each topic has a pattern for each rank, from the lowest to the highest.
_LADDERS = {
    "frequency": [_any(words) for words in (
        f"never none_of_the_time nie niemals jamais nunca 전혀_{_SELDOM}? (?:まったく|全く|全然)し?ない",
        f"""almost_never hardly_ever very_rarely fast_nie sehr_selten presque_jamais tres_rarement casi_nunca
            거의_{_SELDOM} ほとんどし?ない""",
        f"""rarely seldom a_little_of_the_time selten rarement rara_vez raramente pocas_veces
            드물게_{_OFTEN} 드물다 별로_{_SELDOM} (?:めったに|あまり)し?ない まれに(?:ある)?""",
        f"""occasionally once_in_a_while gelegentlich occasionnellement de_temps_en_temps ocasionalmente
            de_vez_en_cuando 가끔_{_OFTEN} たまに(?:ある|する)?""",
        f"""sometimes some_of_the_time manchmal ab_und_zu parfois quelquefois a_veces algunas_veces
            때때로_{_OFTEN} (?:ときどき|時々)(?:ある|する)?""",
        f"about_half_the_time 보통{_IS} 종종_{_OFTEN}",
        f"""(?:fairly)?_often frequently oft haufig souvent frequemment a_menudo frecuentemente con_frecuencia
            muchas_veces 자주_{_OFTEN} (?:よく|しばしば)(?:ある|する)?""",
        f"usually most_of_the_time meistens la_plupart_du_temps 대부분_{_OFTEN} たいてい",
        f"""very_(?:often|frequently) sehr_(?:oft|haufig) tres_souvent muy_(?:a_menudo|frecuentemente)
            매우_자주_{_OFTEN} (?:とても|非常に)よくある""",
        f"almost_always fast_immer presque_toujours casi_siempre 거의_항상_{_OFTEN} ほとんどいつも",
        f"""always all_(?:of)?_the_time immer toujours siempre (?:항상|언제나|늘)_{_OFTEN}
            (?:いつも|常に)(?:ある|する)?""",
    )],
    "quality": [_any(words) for words in (
        "terrible awful ungenugend pesim[oa]",
        """very_(?:poor|bad) sehr_schlecht tres_mauvaise? muy_mal[oa]? (?:매우|아주)_(?:나쁨|나쁘다|미흡)
            (?:とても|非常に|大変)(?:悪|わる)い""",
        """poor bad schlecht mangelhaft mauvaise? mal[oa]? deficiente 나쁨 나쁘다 나쁜_편이다 미흡
            (?:悪|わる)い""",
        """below_average eher_schlecht ausreichend mediocre plutot_mauvaise? (?:약간|다소)_나쁨 やや悪い
            あまり[良よ]くない""",
        "fair passable regular",
        f"""average ok okay acceptable satisfactory neutral neither.* mittel mittelmassig
            durchschnittlich befriedigend teils_teils moyen moyenne correcte? aceptable normal ni.+ni.+
            보통{_IS} ふつう 普通 どちら(?:と|で)も.*""",
        """above_average eher_gut assez_(?:bon|bonne|bien) plutot_(?:bon|bonne) (?:약간|다소)_좋음
            (?:やや|まあ)[良よ]い""",
        "good gut bon bonne bien buen[oa] 좋음 좋다 좋은_편이다 우수 양호 [良よい]い",
        """very_good sehr_gut tres_(?:bon|bonne|bien) muy_(?:buen[oa]|bien) (?:매우|아주)_(?:좋음|좋다|우수)
            (?:とても|非常に|大変)[良よ]い""",
        "excellente? outstanding ausgezeichnet hervorragend exzellent excelente 최고 最高",
    )],
}

# Ways of giving no answer, such as "don't know", "not applicable" or "prefer not to say".
_NO_ANSWER = _any("""
    i?_(?:dont|do_not)_know.* dk not_sure unsure cant_say no_(?:answer|opinion|response)
    not_(?:applicable|answered|asked) does_not_apply refused refusal skipped i?_prefer_not_to.*
    weiss_(?:ich)?_nicht.* keine_(?:angabe|antwort|meinung) kann_ich_nicht.* (?:je)?_ne_sai[st]_pas nsp
    sans_(?:opinion|avis|reponse|objet) ne_se_prononce_pas non_concernee?
    no_(?:se|sabe|lo_se|contesta|aplica|responde).{0,12} nsnc 잘?_모(?:름|르겠다|르겠음)
    .*해당_(?:사항)?_없(?:음|다) 응답_거[부절] (?:わ|分)からない 答えたくない 該当しない
""")
# fmt: on

# These words mark a missing value in a column of numbers, but in a column of answers they are an answer.
_LOWEST = {"none", "nil", "없음", "なし", "無し", "无", "無"}


def without_accents(text: str) -> str:
    """Return the text in lower case and in the usual character width, with Latin letters' accents removed."""
    letters = re.sub("[\u0300-\u036f\ufe0f]", "", unicodedata.normalize("NFKD", text.casefold()))
    return unicodedata.normalize("NFC", letters)


def plain_answer(answer: str) -> str:
    """Return an answer as the patterns expect it: in lower case, without accents, blanks or punctuation."""
    return re.sub(r"[\W_]", "", without_accents(answer))


_MARKS = {plain_answer(mark) for mark in (*MACHINE_MARKS, *TYPED_MARKS)} - _LOWEST


@lru_cache(4096)
def is_no_answer(answer: str) -> bool:
    """Return True if the text marks a missing value or declines to answer, as "don't know" does."""
    return plain_answer(answer) in _MARKS or bool(_NO_ANSWER.fullmatch(plain_answer(answer)))


def is_graded(answer: str) -> bool:
    """Return True if an answer is on a known rating scale, or starts with a word of degree: "very bitter"."""
    first, *rest = answer.split()
    if ranks_of(answer):
        return True
    return bool(rest) and any(words.fullmatch(plain_answer(first)) for words, _, _ in _DEGREES)


def runs_both_ways(topic: str) -> bool:
    """Return True if a topic's rating scale runs from against to in favour, as that of agreement does."""
    return topic in _POLES


@lru_cache(4096)
def ranks_of(answer: str) -> dict[str, int]:
    """Return an answer's rank on the rating scale of each topic that it fits, by topic.

    A rating scale that runs both ways has its middle at 0, and the answers against below 0. One that runs one
    way starts at 0. Ranks give only the order of the answers, and may have gaps.
    """
    key = plain_answer(answer)
    ranks = {
        topic: rank
        for topic, rungs in _LADDERS.items()
        for rank, rung in enumerate(rungs)
        if rung.fullmatch(key)
    }
    if _NEUTRAL.fullmatch(key):
        return dict.fromkeys(_POLES, 0) | ranks
    stems = stems_of(key)
    for topic, poles in _POLES.items():
        fits = (
            sign * strength
            for stem, strength in stems
            for sign, pole in zip((-1, 1), poles, strict=True)
            if pole.fullmatch(stem)
        )
        if rank := next(fits, 0):
            ranks[topic] = rank
    return ranks


def stems_of(key: str) -> list[tuple[str, int]]:
    """Return a `plain_answer` without each word of degree that it has, and last the whole of it.

    Each stem comes with the strength of the word that was taken out.
    """
    stems = [
        (words.sub(rest, key, count=1), strength) for words, rest, strength in _DEGREES if words.search(key)
    ]
    return [*stems, (key, PLAIN_STRENGTH)]
