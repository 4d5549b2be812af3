"""Shops' words for the state of an order, in the four that the store knows."""

import re

from enclave.importing import names
from enclave.importing.choices import Status

# The first that matches counts. A part refund leaves the order standing: its credit line takes the money off.
_PATTERNS: dict[str, Status] = {
    r"(partial|partly|teil|partiel|parcial|parzial|deels|gedeelt).*(refund|return|erstatt|rembours|reembols|rimbors"
    r"|terugbet)|(rembours|reembols|rimbors).*(partiel|parcial|parzial)"
    r"|\b(not|no|non|nicht|nao|niet) (return|refund|cancel|retour|storn)": "completed",
    r"(return|refund|cancel\w*) (request|pending)": "pending",
    r"cancel|void|storn|annul|anulad|abgebrochen|fail|fehlgeschlagen|echou|fallid|declin|abgelehnt|expired|trash"
    r"|reject|rechaz|refus|abandon|draft|deleted|denied|unavailable|unsuccessful|invalid|fraud|error|^requires "
    r"|erreur|fehler|entwurf|brouillon|borrador|recusad|falh|rascunho|fallit|rifiut|bozza|mislukt|geweigerd"
    r"|\b(quot(e|ation)|angebot|devis|presupuesto|orcamento|preventivo|offerte|concept)\b": "cancelled",
    r"return|refund|retour|erstatt|rucks|ruckg|zuruck|rembours|devuel|devol|reembols|chargeback|gutschrift"
    r"|reversed|estorn|rimbors|restitu|terugbet|\b(rto|reso)\b": "returned",
    r"\bpend|\bopen|offen|hold|await|unpaid|unshipped|unfulfilled|process|progress|authori[sz]ed|bearbeitung|ausstehend"
    r"|wart|attente|en cours|proceso|espera|back ?order|unbezahlt|impaye|prepara|partially paid|overdue|disputed"
    r"|undelivered|unconfirmed|uncaptured|incomplete|fallig|aguard|andamento|aberto|attesa|lavorazione|sospeso"
    r"|in corso|behandeling|wacht|onbetaald|^(new|neu|nouveau|nuevo|novo|nuovo|nieuw|created|placed|ordered|packed)$"
    r"|\b(not|no|non|nicht|nao|niet)\b": "pending",
}
# These must be all that a status says, besides _FILLERS: "Payment received" is a sale, and "Payment due" is not known.
_COMPLETED = re.compile(
    r"(complet|shipp|deliver|fulfil|success|succeed|confirm|dispatch|livre|expedi|termin|envoye|factur|aceptad|cobrad"
    r"|entreg|enviad|pagad|finaliz|cerrad|concluid|aprovad|faturad|vendid|consegnat|spedit|pagat|evas|vendut|valid|transit)\w*"
    r"|paid|closed|done|settled|sent|sold|sales?|invoiced|approved|resolved|received|finished|picked|collected"
    r"|captured|cleared|accepted|billed|posted|locked|served|ok|abgeschlossen|bezahlt|versandt|versendet|geliefert"
    r"|zugestellt|erledigt|fertig|bestatigt|erfolgreich|payee?|reglee?|acceptee?|pag[oa]|chiuso|voltooid|betaald"
    r"|verzonden|geleverd|bezorgd|afgerond|gefactureerd|verkocht|unterwegs|onderweg"
)
_FILLERS = re.compile(
    "wc|order|payment|remote|fully|partially|in|up|out|for|to|and|by|buyer|customer|on|time|late|early|paiement|zahlung"
    "|pagamento|pedido|commande|ordine|bestellung|bestelling|a|distance|em|en"
)
YES = "yes, y, true, t, 1, x, ja, j, oui, si, sí, sì, sim, s, wahr, vrai, verdadero".split(", ")
NO = "no, n, false, f, 0, nein, non, não, nao, nee, falsch, faux, falso, not returned, not cancelled".split(", ")
# In a column of transaction types, these mark money that went back.
CREDIT = (
    "refunds?|refund receipt|returns?|sales return|(sales )?credit (note|memo)|gutschrift|retoure?|(ruck)?erstattung"
    "|avoir|remboursement|devolucion|reembolso|abono|devolucao|estorno|reso|rimborso|nota di credito|creditnota"
    "|terugbetaling"
)


def meaning(word: str) -> Status | None:
    text = " ".join(names.words(word))
    telling = [word for word in text.split() if not _FILLERS.fullmatch(word)]
    is_completed = bool(telling) and all(map(_COMPLETED.fullmatch, telling))
    found = (status for pattern, status in _PATTERNS.items() if re.search(pattern, text))
    return next(found, "completed" if is_completed else None)


def is_yes_or_no(word: str) -> bool:
    return word.lower() in YES + NO
