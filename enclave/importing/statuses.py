"""Shops' words for the state of an order, in the four that the store knows."""

import re

from enclave.importing import names
from enclave.importing.choices import Status

# The first that matches counts. A part refund leaves the order standing: its credit line takes the money off.
_PATTERNS: dict[str, Status] = {
    r"(partial|partly|teil|partiel|parcial).*(refund|return|erstatt|rembours|reembols)": "completed",
    r"(rembours|reembols).*(partiel|parcial)|\b(not|no|non|nicht) (return|refund|cancel|retour|storn)": "completed",
    r"(return|refund|cancel\w*) (request|pending)": "pending",
    r"cancel|void|storn|annul|anulad|abgebrochen|fail|fehlgeschlagen|echou|fallid|declin|abgelehnt|expired|trash"
    r"|reject|rechaz|refus|abandon|draft|deleted|denied|unavailable|unsuccessful|invalid|fraud|error"
    r"|erreur|fehler|entwurf|brouillon|borrador|\b(quote|quotation|angebot|devis|presupuesto)\b": "cancelled",
    r"return|refund|retour|erstatt|rucks|ruckg|zuruck|rembours|devuel|devol|reembols|chargeback|gutschrift"
    r"|reversed|\brto\b": "returned",
    r"pend|\bopen|offen|hold|await|unpaid|unshipped|unfulfilled|process|progress|authori[sz]ed|bearbeitung|ausstehend"
    r"|wart|attente|en cours|proceso|espera|back ?order|unbezahlt|impaye|prepara|partially paid|overdue|disputed"
    r"|undelivered|unconfirmed|incomplete|fallig"
    r"|^(new|neu|nouveau|nuevo|created|placed)$|\b(not|no|non|nicht)\b": "pending",
    r"complet|paid|ship|deliver|fulfil|closed|done|success|succeed|settled|sent|sold|sale|invoiced|confirm|approved"
    r"|dispatch|resolved|received|finished|transit|picked|collected|payment|captured|\bok\b|abgeschlossen|bezahlt"
    r"|versand|versend|geliefert|zugestellt|erledigt|fertig|livre|expedi|paye|termin|valid|envoye|regle|factur"
    r"|accept|aceptad|bestatigt|cobrad|entregad|enviad|pagad|finaliz|cerrad": "completed",
}
YES = ("yes", "y", "true", "t", "1", "x", "ja", "j", "oui", "si", "sí", "wahr", "vrai", "verdadero")
# In a column of transaction types, these mark money that went back.
CREDITS = (
    *("refund", "refunds", "refund receipt", "return", "returns", "sales return", "credit note"),
    *("credit memo", "gutschrift", "retoure", "erstattung", "ruckerstattung"),
    *("avoir", "retour", "remboursement", "devolucion", "reembolso", "abono"),
)
# And these mark rows that are neither a sale nor its refund.
NO_SALE = (
    "payouts?|(.* )?withdrawal|.*currency conversion|quote|quotation|estimate|pro ?forma|expense|purchase order"
    "|auszahlung|entnahme|ausgabe|angebot|lieferschein|devis|depense|presupuesto|gasto"
)
NO = ("no", "n", "false", "f", "0", "nein", "non", "falsch", "faux", "falso", "not returned", "not cancelled")


def meaning(word: str) -> Status | None:
    text = " ".join(names.words(word))
    return next((status for pattern, status in _PATTERNS.items() if re.search(pattern, text)), None)
