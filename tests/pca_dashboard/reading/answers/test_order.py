"""The order that is proposed for a set of answers."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pca_dashboard.reading.answers.order import evident_scores, guessed_scores

FROM_LEAST_TO_MOST = [
    "0|1-2|3-5",
    "0|1–2|3–5|6–10|11+",
    "<18|18-24|25-34|65+",
    "Under 18|18 to 24|25 to 64|65 or older",
    "17 or younger|18-20|21-29|60 and over",
    "under 1 h|1 to 3 h|more than 3 h",
    "None|Less than 30 minutes|30 min - 1 hour|1-2 hours|More than 2 hours",
    "Less than a year|1-2 years|3-5 years|Over 10 years",
    "<6 months|6 months to a year|1-3 years|3+ years",
    "<1|1-2|3-9|10+ years",
    "Less than $25,000|$25,000 - $49,999|$50,000 - $99,999|$100,000 or more",
    "<£500|£500-1k|£1k-5k|£10k+",
    "$0-$9,999|$10k-$20k|$150k+",
    "0%|1-25%|26-50%|51-100%",
    "(0,10]|(10,20]|(20,100]|(100,200]",
    "[-5, 0)|[0, 5)|[5, 10)",
    "below -10|-10 to -5|-4 to 0|1 to 5|above 5",
    "Never|Less than once a month|Once a month|2-3 times a month|Once a week|Several times a week|Daily",
    "Never|Yearly|Monthly|Weekly|Daily",
    "Never|Monthly or less|2-4 times a month|2-3 times a week|4 or more times a week",
    "Every few months|Every 2 weeks|1-2 days a week|Almost every day|Every day|Twice a day",
    "Never|Once|Twice|Three times or more",
    "1st|2nd|3rd|10th",
    "A1|A2|A3|A4|A5",
    "A1|A2|A3|A9|A10",
    "AO01|AO02|AO10",
    "Level 1|Level 2|Level 11",
    "Q-1|Q-2|Q-3",
    "0|1|2|3+",
    "1|2|3|More than 3",
    "1 child|2 children|3 or more children",
    "500 m|1 km|5 km",
    "unter 18|18 bis 29|30 bis 49|ab 50",
    "bis 1.000 €|1.001 - 2.500 €|2.501 - 10.000 €|über 10.000 €",
    "weniger als 1 Stunde|1 bis unter 3 Stunden|3 Stunden und mehr",
    "nie|einmal im Monat|einmal pro Woche|mehrmals pro Woche|täglich|mehrmals täglich",
    "bis 0,5 l|0,5-1,5 l|mehr als 1,5 l",
    "Moins de 18 ans|18 à 24 ans|25 à 49 ans|50 ans et plus",
    "Moins d'une heure|1 à 3 heures|Plus de 3 heures",
    "Jamais|Une fois par mois|Une fois par semaine|Tous les jours",
    "Menos de 1 año|De 1 a 3 años|Entre 4 y 10 años|Más de 10 años",
    "Nunca|Una vez al mes|Dos veces por semana|Todos los días",
    "19세 이하|20~29세|30~39세|60세 이상",
    "10대|20대|30대|60대 이상",
    "1시간 미만|1시간 이상 3시간 미만|3시간 이상",
    "30분 미만|30분~1시간|1시간~1시간 30분|1시간 30분~2시간|2시간 초과",
    "100만원 미만|100~200만원|200만원 이상 ~ 500만원 미만|500만~1천만원|1억 이상",
    "5천원 미만|5천원~1만원|1만원~1만 5천원|2만원 이상",
    "없음|1~2회|3~5회|6회 이상",
    "전혀 안 함|월 1회 미만|월 1~3회|주 1~2회|주 3~4회|거의 매일|하루 2번 이상",
    "한 달에 한 번|일주일에 한 번|매일",
    "6개월 미만|6개월~1년|1~3년|3년 이상",
    "1학년|2학년|3학년|4학년",
    "18歳未満|18〜24歳|25～34歳|65歳以上",
    "１０代以下|２０代|３０代|６０代以上",
    "1時間未満|1〜3時間|3時間以上",
    "30分未満|30分以上1時間未満|1時間以上2時間未満|2時間以上",
    "～299万円|300～499万円|500～999万円|1,000万円～",
    "なし|1～2回|3～5回|6回以上",
    "利用しない|年に数回|2〜3ヶ月に1回|月に1回|週1回|週2〜3日|ほぼ毎日|1日2回以上",
    "半年未満|半年～1年|1～3年|3年以上",
    "Low|Medium|High",
    "Very low|Low|Moderate|High|Very high",
    "None|Mild|Moderate|Severe|Extreme",
    "Small|Medium|Large|Extra large",
    "Much worse|Somewhat worse|About the same|Somewhat better|Much better",
    "Very easy|Easy|Neither easy nor difficult|Difficult|Very difficult",
    "Not at all|A little|Moderately|Quite a bit|Extremely",
    "Not at all spicy|Not very spicy|Slightly spicy|Spicy|Very spicy",
    "Very uncomfortable|Uncomfortable|Neutral|Comfortable|Very comfortable",
    "Not at all interested|Somewhat interested|Very interested",
    "No|Maybe|Yes",
    "No|Yes",
    "Beginner|Intermediate|Advanced|Expert",
    "High school|Some college|Bachelor's degree|Master's degree|PhD",
    "XS|S|M|L|XL",
    "Stage I|Stage II|Stage III|Stage IV",
    "I|II|IV|IX",
    "-|±|+|++|+++",
    "★|★★|★★★",
    "sehr gering|gering|mittel|hoch|sehr hoch",
    "gar nicht|kaum|mittelmäßig|ziemlich|sehr",
    "nicht nützlich|wenig nützlich|nützlich|sehr nützlich",
    "Faible|Moyen|Élevé|Très élevé",
    "Pas du tout|Un peu|Beaucoup",
    "Pas du tout utile|Peu utile|Assez utile|Très utile",
    "Muy bajo|Bajo|Medio|Alto",
    "Nada|Poco|Bastante|Mucho",
    "하|중|상",
    "매우 낮음|낮음|보통|높음|매우 높음",
    "전혀 유용하지 않다|유용하지 않다|보통이다|유용하다|매우 유용하다",
    "매우 불편|불편|보통|편리|매우 편리",
    "중졸|고졸|전문대졸|대졸|대학원졸",
    "低|中|高",
    "とても少ない|やや少ない|普通|やや多い|とても多い",
    "全く楽しくない|あまり楽しくない|どちらともいえない|やや楽しい|とても楽しい",
    "初級|中級|上級",
    "Never|Rarely|Sometimes|Often|Always",
    "No children|1|2|3 or more",
    "Fewer than 10 employees|10-49 employees|50-249 employees|250+ employees",
    "Up to 5 km|6 - 10 km|11 - 20 km|Over 20 km",
    "0-2 hrs/week|3-5 hrs/week|6-10 hrs/week|>10 hrs/week",
    "Not at all|Several days|More than half the days|Nearly every day",
    "Less than monthly|Monthly|Weekly|Daily or almost daily",
    "Below 2.0|2.0-2.49|2.5-2.99|3.5-4.0",
    "Before 1950|1950-1979|1980-1999|2000 or later",
    "Not confident at all|Slightly confident|Fairly confident|Completely confident",
    "Too short|About right|Too long",
    "jünger als 20 Jahre|20 - 39 Jahre|40 - 59 Jahre|60 Jahre oder älter",
    "gar nicht sicher|eher unsicher|eher sicher|sehr sicher",
    "Aucun|1 ou 2|3 à 5|Plus de 5",
    "Menos de 500 €|500 € - 1.000 €|Más de 1.000 €",
    "18岁以下|18-25岁|26-40岁|60岁以上",
    "만 19세 미만|만 19~34세|만 35세 이상",
    "월 200만원 미만|월 200~399만원|월 400만원 이상",
    "5인 미만|5~29인|30~299인|300인 이상",
    "거의 안 먹음|주 1~2회|주 3~5회|매일",
    "전혀 도움이 되지 않는다|도움이 되지 않는다|보통이다|도움이 된다|매우 도움이 된다",
    "5分以内|6～15分|16～30分|31分～1時間|1時間超",
    "1,000円未満|1,000円以上3,000円未満|3,000円以上1万円未満|1万円以上",
    "月1回未満|月1～2回|週1～2回|週3回以上",
    "全く興味がない|あまり興味がない|やや興味がある|とても興味がある",
    "SQ001|SQ002|SQ003|SQ012",
]


@pytest.mark.parametrize("scale", FROM_LEAST_TO_MOST)
def test_answers_run_from_least_to_most(scale):
    answers = scale.split("|")
    scores = evident_scores(answers[1::2] + answers[::2][::-1])
    assert sorted(answers, key=scores.get) == answers and len(set(scores.values())) == len(answers)


@pytest.mark.parametrize(
    "scores",
    [
        {"A1": 1, "A2": 2, "A4": 4, "A10": 10, "-oth-": None},
        {"0": 0, "1": 1, "2": 2, "3 or more": 3, "99": None},
        {"1": 1, "2": 2, "more than 2": 3, "Don't know": None},
        {"0": 0, "1-2": 1, "3-5": 2},
        {"20대": 1, "30대": 2, "60대 이상": 3, "기타": None},
        {"0.5": 0.5, "2": 2, "40": 40},
    ],
)
def test_codes_and_counts_keep_their_numbers_and_refusals_have_none(scores):
    assert evident_scores(list(scores)[::-1]) == scores


@pytest.mark.parametrize(
    "answers",
    [
        "red|green|blue",
        "A1|B2|C3",
        "1-2|3+|3-5|6+",
        "2024-01|2024-02|2024-03",
        "Low|Small|High",
        "Weekly|1-2 times|Daily",
        "서울|부산|대구",
        "Plot north|Plot south",
    ],
)
def test_names_and_overlapping_ranges_have_no_evident_order(answers):
    assert evident_scores(answers.split("|")) is None


@pytest.mark.parametrize(
    "scale",
    ["0|1|2|countless", "Disagree|On the fence|Agree", "1|2a|2b|10a", "A|B|C", "Low|High|Off the chart"],
)
def test_a_guess_keeps_what_is_known_in_order(scale):
    answers = scale.split("|")
    related = answers[::-1] if scale.startswith("Low") else None
    assert list(guessed_scores(answers[::-1], related)) == answers


@given(
    st.lists(st.integers(2, 500_000), min_size=2, max_size=7, unique=True).map(sorted),
    st.sampled_from(
        [
            ("<{}", "{}-{}", "{}+"),
            ("under ${:,}", "${:,} to ${:,}", "${:,} or more"),
            ("{}명 미만", "{}명 이상 {}명 미만", "{}명 이상"),
            ("{:,}円未満", "{:,}〜{:,}円", "{:,}円以上"),
        ]
    ),
    st.randoms(),
)
def test_ranges_go_by_their_numbers_with_the_open_ends_in_place(bounds, forms, random):
    below, between, above = forms
    answers = [below.format(bounds[0]), *map(between.format, bounds, bounds[1:]), above.format(bounds[-1])]
    scores = evident_scores(random.sample(answers, len(answers)))
    assert [scores[answer] for answer in answers] == list(range(1, len(answers) + 1))


@given(
    st.lists(
        st.text("0123456789-+<~ .,/(]ahk만시간년週回", min_size=1, max_size=8),
        min_size=1,
        max_size=5,
        unique=True,
    )
)
def test_every_answer_is_listed_whatever_it_says(answers):
    assert set(evident_scores(answers) or guessed_scores(answers, None)) == set(answers)
