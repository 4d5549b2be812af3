"""Gaps, credits, free items, missing columns and stray dates never break an answer."""

from random import Random

import pytest


@pytest.mark.parametrize("seed", range(4))
def test_an_untidy_shop_is_always_answered(agent_on, empty_path, seed):
    rng = Random(seed)

    def one_of(*choices):
        kept = rng.sample(choices, rng.randint(1, len(choices)))
        return (
            f"[{', '.join(kept)}][1 + (hash(n // {rng.choice((1, 3, 40))} + {rng.randrange(999)}) % {len(kept)})::INT]"
        )

    agent = agent_on(empty_path)
    with agent.store.write() as db:
        db.execute(f"""
            INSERT INTO orders BY NAME
            SELECT DATE '2024-01-01' + (n // 3 + {one_of("0", "0", "200", "-9000")})::INTEGER AS order_date,
                   {one_of("NULL", "'N' || n // 4")} AS order_id, {one_of("NULL", "'C' || n % 50")} AS customer_id,
                   {one_of("NULL", "''", "'A'", "'B''s'", "'R' || n // 200")} AS region,
                   {one_of("NULL", "'P' || n % 7", "'P' || n // 100")} AS product_id,
                   {one_of("'completed'", "'pending'", "'returned'")} AS status,
                   {one_of("NULL", "0", "1", "-2", "0.25", "1 + n // 100")} AS quantity,
                   {one_of("0", "-30", "9.99", "n", "1e9")} AS amount,
                   if(status = 'returned', 0, amount) AS revenue, {one_of("0", "12", "amount * 2")} AS cost
            FROM range({rng.choice((5, 300, 1500))}) t(n)
        """)
    for metric in ("revenue", "units", "orders", "margin", "returns"):
        agent("find_anomalies", metric=metric, grain=rng.choice(("day", "week", "month", "quarter")))
        agent("explain_change", metric=metric, period=rng.choice(("2024-02", "2024-03", "2024-Q3", "2024-W05")))
    assert [reply.text for reply in agent.received if reply.outcome == "failed"] == []
