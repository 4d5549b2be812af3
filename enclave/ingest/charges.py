"""Tells by its name that a product is postage, a fee or the like, in the languages that the importer reads.

A name is judged by its head noun, since that says what the thing is: "Amazon fee" is a fee, and "French carriage
lantern" a lantern. The words are patterns, in lower case and without accents.
"""

# These name a charge whatever describes them. English, German and Dutch put the head noun last.
_LAST = r"""
    postage shipping freight fees? surcharges? commissions? gratuity vouchers? gift.certificates? bad.debts?
    (delivery|service|handling|bank|card|cover).(charges?|costs?)
    \pL*(gebuhr|gebuehr|kosten|pauschale|zuschlag|aufschlag|toeslag|gutschein|versand)(en)? trinkgeld fooi cadeaubon
"""
# French, Spanish, Portuguese and Italian put it first.
_FIRST = """
    frais livraison pourboire (bon|cheque|carte).cadeau
    gastos envios? comision(es)? recargo propina (tarjeta|vale).(de.)?regalo
    frete portes.de.envio taxa comissao gorjeta vale.presente
    spese spedizione commission[ei] mancia buono.regalo
"""
# These are goods in other company ("baby carriage", "Porto ruby"), so they count only among `_QUALIFIERS`.
_AMBIGUOUS = """
    post p.p s.h carriage delivery courier handling packing charges? tips? discounts? coupons? rounding adjustments?
    manual samples? deposit donation gift.?cards? vat tax
    porto lieferung fracht rabatt pfand verzending bezorging levering korting statiegeld
    expedition remise consigne portes entrega transporte descuento desconto consegna trasporto sconto coperto
"""
_QUALIFIERS = """
    and for of to by standard express economy priority next same day overnight first second st nd class tracked signed
    special recorded local domestic international overseas worldwide uk eu us usa europe home free flat rate extra
    additional return order sales costs? service insurance protection packaging bank card payment bottle
    royal mail dhl dpd ups usps fedex gls hermes evri colissimo postnl
    und verpackung inland ausland en et de di a y e domicile domicilio
"""
# "Mug with free shipping" is a mug.
_INCLUDED = "with incl including includes plus free no mit inkl ohne gratis met zonder"

# SQL for a product of which the operator has said whether it is goods.
KIND_DECIDED = "product_id IN (SELECT product_id FROM product_changes WHERE kind = 'is_goods')"


def is_charge(name: str) -> str:
    """SQL for whether a column of names holds one. Numbers count for nothing, nor does a remark such as "(UK)"."""
    last, first, ambiguous, qualifier, included = map(_any, (_LAST, _FIRST, _AMBIGUOUS, _QUALIFIERS, _INCLUDED))
    word = f"({last}|{first}|{ambiguous})"
    by_head = rf"(\pL+ )*{last}( {qualifier})*|{first}( \pL+)*"
    by_every_word = f"({qualifier} )*{word}( ({word}|{qualifier}))*"
    without_remark = rf"regexp_replace(strip_accents(lower({name})), '(\(|:| [-–] ).*', '')"
    words = rf"trim(regexp_replace({without_remark}, '\PL+', ' ', 'g'))"
    return f"""(
        regexp_full_match({words}, '{by_every_word}')
        OR regexp_full_match({words}, '{by_head}') AND NOT regexp_matches({words}, ' {included} ')
    )"""


def _any(words: str) -> str:
    return f"({'|'.join(words.split())})"
