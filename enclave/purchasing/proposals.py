"""The changes that the desk asks the operator to approve: the cart, and a change to the rules."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import ROUND_CEILING, Decimal

from enclave import inventory
from enclave.approvals.changes import Approved, Effect, Line, Origin, Preview
from enclave.base import clock, formats
from enclave.base.callers import OPERATOR
from enclave.base.errors import EnclaveError
from enclave.base.formats import exact_money
from enclave.inventory import restock, wording
from enclave.purchasing import checkout, gate, reports
from enclave.purchasing.delivery import LABELS
from enclave.purchasing.gate import APPROVAL_LASTS, Gate, GivenApproval
from enclave.purchasing.minimums import under_minimums
from enclave.purchasing.rules import Budget, Rule, Without
from enclave.search.words import key
from enclave.store import Reader, Writer

_MINUTES = int(APPROVAL_LASTS.total_seconds() // 60)
_CENT = Decimal("0.01")


@dataclass(frozen=True)
class CartApproval:
    reason: str

    def preview(self, db: Reader) -> Preview:
        now = gate.inspect(db)
        if now.is_open:
            raise EnclaveError("This cart is approved already, and can be checked out.", "refused")
        if whys := [why for condition, why in now.missing.items() if condition != "approval"]:
            raise EnclaveError(
                f"The cart is not ready for approval. {' '.join(whys)}", "refused", **reports.of_gate(now)
            )
        facts = (
            ("Deliver to", now.delivery.address),
            ("Rules", "; ".join(rule.label(now.currency) for rule in now.rules.rules) or "None set"),
            ("Allows", f"One checkout of exactly this cart, within {_MINUTES} minutes. No payment is taken."),
        )
        lines = (*_cart_lines(db, now), _delivery_line(now))
        title = f"Allow a checkout of {formats.money(now.total, now.currency)}"
        return Preview(title, now.fingerprint, lines, facts, (*_address_warnings(now), *under_minimums(db, now)))

    def apply(self, db: Writer, approved: Approved, origin: Origin) -> Mapping[str, object]:
        now = gate.inspect(db)
        db.save(GivenApproval(fingerprint=now.fingerprint, given_at=clock.now(), reason=self.reason))
        return {
            "approved": True,
            "total": now.total,
            "expires_in_minutes": _MINUTES,
            **reports.of_gate(gate.inspect(db)),
        }


@dataclass(frozen=True)
class OwnCheckout(CartApproval):
    """The operator's own cart, which their answer both approves and checks out."""

    def preview(self, db: Reader) -> Preview:
        preview, now = super().preview(db), gate.inspect(db)
        facts = (*preview.facts[:-1], ("Makes", "A purchase order for each supplier. No payment is taken."))
        return replace(preview, title=f"Check out for {formats.money(now.total, now.currency)}", facts=facts)

    def apply(self, db: Writer, approved: Approved, origin: Origin) -> Mapping[str, object]:
        super().apply(db, approved, origin)
        return reports.of_purchase(db, checkout.check_out(db, OPERATOR))


@dataclass(frozen=True)
class RuleChange:
    """With no `budget` and nothing to `lift`, it asks for just what the cart needs."""

    reason: str
    budget: Decimal | None = None
    lift: Sequence[str] = ()

    def preview(self, db: Reader) -> Preview:
        now = gate.inspect(db)
        budget, lifted = self._wanted(now)
        lines = [_fixed(f"Rule “{rule.label(now.currency)}”", "In force", Effect("Lifted")) for rule in lifted]
        facts = [("The cart", "Is not approved by this. It needs an approval of its own.")]
        if budget:
            before = formats.money(now.rules.budget.amount, now.currency) if now.rules.budget else "None"
            lines.insert(0, _fixed("Budget, with delivery", before, Effect(formats.money(budget.amount, now.currency))))
            facts.insert(0, ("Budget", _budget_question(now, budget)))
        title = "Change the purchasing rules" if lifted else "Change the budget"
        warnings = tuple(breach.text for breach in now.breaches if breach.rule in lifted)
        return Preview(title, (now.rules, now.total, budget, lifted), tuple(lines), tuple(facts), warnings)

    def apply(self, db: Writer, approved: Approved, origin: Origin) -> Mapping[str, object]:
        now = gate.inspect(db)
        budget, lifted = self._wanted(now)
        rules = [rule for rule in now.rules.rules if rule not in lifted and not (budget and isinstance(rule, Budget))]
        granted = [f"“{rule.label(now.currency)}” lifted" for rule in lifted]
        if budget:
            rules.insert(0, budget)
            granted.append(f"budget set to {formats.money(budget.amount, now.currency)}")
        db.save(now.rules.model_copy(update={"rules": tuple(rules), "granted": (*now.rules.granted, *granted)}))
        gate.withdraw(db, "changed")
        after = gate.inspect(db)
        return {"granted": True, **reports.of_rules(after), **reports.of_gate(after)}

    def _wanted(self, now: Gate) -> tuple[Budget | None, list[Rule]]:
        amount, lifted = self.budget, [_rule_named(now, name) for name in self.lift]
        if amount is None and not lifted:
            broken = [breach.rule for breach in now.breaches]
            amount = now.total if now.rules.budget in broken else None
            lifted = [rule for rule in broken if not isinstance(rule, Budget)]
        budget = None if amount is None else Budget(amount=amount.quantize(_CENT, ROUND_CEILING))
        budget = None if budget == now.rules.budget else budget
        if not budget and not lifted:
            raise EnclaveError(
                "That would change nothing. Give a new `budget` or rules to `lift`, or fill the cart first.",
                "invalid",
                **reports.of_rules(now),
            )
        return budget, list(dict.fromkeys(lifted))


def _rule_named(now: Gate, name: str) -> Rule:
    """Looks only among the rules that the agent has seen, so that it cannot probe for the withheld ones."""
    known = {
        rule.label(now.currency): rule for rule in (*now.rules.shown_to_agents, *(each.rule for each in now.breaches))
    }
    for label, rule in known.items():
        if key(name) in (key(label), key(rule.refusal.value if isinstance(rule, Without) else rule.kind)):
            return rule
    raise EnclaveError(f"There is no rule {name[:60]!r}. Give one of `rules`.", "not_found", rules=list(known))


def _budget_question(now: Gate, wanted: Budget) -> str:
    def money(amount: Decimal) -> str:
        return formats.money(amount, now.currency).removesuffix(".00")

    if now.rules.budget is None:
        return f"You have no budget. Set one of {money(wanted.amount)}?"
    step = wanted.amount - now.rules.budget.amount
    asked = f"{'Raise' if step > 0 else 'Lower'} it by {money(abs(step))}?"
    return f"{money(now.total)} against your {money(now.rules.budget.amount)} budget. {asked}"


def _cart_lines(db: Reader, now: Gate) -> Iterator[Line]:
    """The shop's own products come with the evidence and the warnings of any other restock."""
    own = {line.id: line.item.product_id for line in now.lines if line.item and line.item.own}
    positions = inventory.positions(db, list(own.values())) if own else {}
    earlier = restock.open_orders_of(db, own.values())
    for line in now.lines:
        warnings = [f"It comes in packs of {formats.number(line.broken_pack)}."] if line.broken_pack else []
        warnings += [f"The minimum is {formats.number(line.unmet_minimum)}."] if line.unmet_minimum else []
        warnings += ["Its cost is not known, so its selling price stands in."] if line.cost_unknown else []
        evidence = "New to your products"
        if product_id := own.get(line.id):
            evidence = wording.evidence(positions[product_id])
            warnings += wording.restock_warnings(positions[product_id], line.quantity, earlier.get(product_id, ()))
        notes = (line.supplier, evidence, line.entry.agent and f"Added by {line.entry.agent}")
        after = f"{formats.number(line.quantity)} × {exact_money(line.price, now.currency)}"
        yield _fixed(line.name, "", Effect(after, line.amount, tuple(warnings)), " · ".join(filter(None, notes)))


def _delivery_line(now: Gate) -> Line:
    rate = formats.money(now.rates.of(now.delivery.speed), now.currency)
    effect = Effect(f"{now.shipments} × {rate}", now.delivery_cost)
    evidence = f"Your own estimate, for {formats.counted(now.shipments, 'supplier')}"
    return _fixed(f"{now.delivery.speed.capitalize()} delivery", "", effect, evidence)


def _address_warnings(now: Gate) -> tuple[str, ...]:
    written = [field for field in LABELS if field in now.delivery.written]
    replaced = [
        field for field in written if now.delivery.typed.get(field) not in (None, "", now.delivery.value(field))
    ]
    if replaced:
        return (f"An agent replaced your own {', '.join(LABELS[field].lower() for field in replaced)}.",)
    return ("An agent wrote the delivery address. Check that it is yours.",) if written else ()


def _fixed(label: str, before: str, effect: Effect, evidence: str = "") -> Line:
    """A line of the dialog that the operator cannot edit."""
    return Line(label, label, before, Decimal(1), lambda _: effect, evidence)
