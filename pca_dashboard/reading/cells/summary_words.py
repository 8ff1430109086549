"""The words by which a row may be known to sum up the others."""

from pca_dashboard.reading.cells.vocabulary import any_of

# fmt: off
# A word that makes a longer name that of a summary, as in "League average" or "Promedio nacional".
SUMMARY_WORD = any_of(r"""
    averages? avg\.? mean median totals? overall national nationwide countrywide statewide citywide worldwide
    world global aggregate combined all_(?:\pL+s|other\pL*) benchmark composite oecd eu(?:_-?\d\d)? euro_area
    european_union
    \pL*durchschnitt\pL* \pL*mittel(?:wert)? \pL*gesamt\pL* bundesweit welt alle
    moyenne ensemble nationale? monde métropolitaine toutes tous
    promedio media nacional mundo mundial todos todas
    média gemiddelde? totaal totale nazionale
    \pL*(?:평균|전국|전체|합계|총계|세계)\pL*
    \pL*(?:平均|全国|全體|全体|合計|総計|総数|世界|県計|全県|全市|全域)\pL*
""")
# Nations whose statistics offices put their own row above or under those of their regions.
NATION = any_of(r"""
    united_states(?:_of_america)? u\.?s\.?(?:a\.?)? united_kingdom uk great_britain england(?:_and_wales)?
    scotland wales ireland canada australia new_zealand india china japan (?:south)?_korea germany france
    spain italy austria switzerland netherlands belgium sweden norway denmark finland poland brazil mexico
    deutschland bund(?:esgebiet)? österreich schweiz
    suisse belgique
    españa méxico argentina chile colombia perú
    brasil portugal italia nederland sverige riket norge danmark suomi polska
    대한민국 한국
    日本 中国
""")
# fmt: on
