"""SQL for the figures of a line and of its order."""

from enclave.importing.rows.parts import Part

GROSS = "coalesce(gross_amount, quantity * unit_price)"
# Rows without an order id are each an order of their own.
ORDER = "PARTITION BY order_id, CASE WHEN order_id IS NULL THEN position END"


def of_order(part: Part, field: str) -> str:
    """SQL for an order's figure: the sum of its lines' own, or else the one that stands once or on each of its rows."""
    differs = f"min(abs({field})) < max(abs({field}))"
    is_of_lines = part.value("1", f"WHERE order_id IS NOT NULL GROUP BY order_id HAVING {differs} LIMIT 1")
    return f"{'sum' if is_of_lines else 'max'}(abs({field})) OVER ({ORDER})"


def fraction(rate: str) -> str:
    """A rate of 1 or more is a percentage."""
    return f"coalesce(abs({rate}) / if(abs({rate}) < 1, 1, 100), 0)"
