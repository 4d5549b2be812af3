"""Recognises from its name that a product is postage, a fee or the like, in the languages that the importer reads.

A name is judged by its head noun, since that says what the thing is: "Amazon fee" is a fee, and "French carriage
lantern" is a lantern. The words below are regular expressions, in lower case and without accents.
"""

# As the head noun, these always mean a charge. English, German and Dutch put the head noun last.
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
# These can also name goods ("baby carriage", "Porto ruby"), so they count only if every other word is a charge word or
# one of the `_QUALIFIERS`.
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
# After one of these, a charge word is not the head noun: "Mug with free shipping" is a mug.
_INCLUDED = "with incl including includes plus free no mit inkl ohne gratis met zonder"

# An SQL condition for a product that the operator has already marked as goods or as not goods.
KIND_DECIDED = "product_id IN (SELECT product_id FROM product_changes WHERE kind = 'is_goods')"


def is_charge(name: str) -> str:
    """An SQL condition for whether the column `name` names a charge. It ignores digits, and suffixes such as "(UK)"."""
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
