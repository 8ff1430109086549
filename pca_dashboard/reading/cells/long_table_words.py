"""The words by which the dimensions of a long table, and their totals, are recognised."""

from pca_dashboard.reading.cells.vocabulary import any_of

# fmt: off
# The level of a dimension such as sex or age that covers all the others, beside the words for a total.
EVERYONE = "|".join([
    any_of(r"tot ttl \x5ft both both_sexes persons everyone all\s.* total\s.*"),  # English
    any_of(r"alle(?:\s.*)? zusammen beide_geschlechter"),  # German
    any_of(r"tous(?:\s.*)? toutes(?:\s.*)? deux_sexes"),  # French
    any_of(r"tod[oa]s(?:\s.*)? ambos(?:_sexos)?"),  # Spanish
    any_of("남녀_전체 전_연령 전_산업 총수"),  # Korean
    any_of("総_数 男女計 全年齢 年齢計 産業計 全産業"),  # Japanese
])
# The headings of a dimension of time, beside those of dates, years and months.
PERIOD = "|".join([
    any_of("time time_period period quarter week wave"),  # English
    any_of("zeit zeitraum quartal woche"),  # German
    any_of("période trimestre semaine"),  # French
    any_of("per[ií]odo semana"),  # Spanish
    any_of("기간 분기"),  # Korean
    any_of("時間軸.* 期間 四半期"),  # Japanese
])
# fmt: on
