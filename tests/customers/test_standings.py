import pytest

from enclave.customers import StoppedBuying, stopped_buying
from enclave.customers.standings import standings_query
from tests.customers.shops import ago, every, regulars, sell, with_two_who_stopped


def figures(db, customer_id):
    (found,) = db.records(dict, f"FROM ({standings_query(db)}) WHERE customer_id = ?", [customer_id])
    return found


@pytest.mark.parametrize(
    ("days_ago", "standing"),
    [
        (every(7, 30, last=10), "loyal"),
        (every(7, 30, last=20), "slipping"),
        (every(7, 30, last=45), "lapsed"),
        (every(90, 4, last=45), "loyal"),  # the same silence, in a slower rhythm
        (every(1, 60, last=10), "loyal"),  # on holiday
        (every(400, 3, last=370), "slipping"),  # a year away is never loyal
        ([59], "new"),
        ([60], "slipping"),
        ([120], "lapsed"),
        ([20, 10, 3], "new"),
        ([41, 40, 39], "slipping"),  # a burst is no daily rhythm
    ],
)
def test_a_silence_is_measured_in_the_customers_own_gaps(store, days_ago, standing):
    with store.write() as db:
        regulars(db)
        sell(db, "one", days_ago)
        assert figures(db, "one")["standing"] == standing


def test_credits_and_cancelled_orders_are_no_sign_of_life(store):
    with store.write() as db:
        regulars(db)
        sell(db, "one", every(30, 4, last=200))
        sell(db, "one", [5], -40)
        sell(db, "one", [3], status="cancelled", revenue=0)
        sell(db, "refunded", [5], -40)
        one, refunded = figures(db, "one"), figures(db, "refunded")
    assert (one["spend"], one["orders"], one["last_order"], one["standing"]) == (360, 4, ago(200), "lapsed")
    assert (refunded["spend"], refunded["orders"], refunded["standing"]) == (-40, 0, None)


def test_orders_of_one_day_are_one_visit_and_lines_without_a_number_one_order(store):
    with store.write() as db:
        for order_id in "AABC":
            sell(db, "split", [40], order_id=order_id)
        sell(db, "split", [0])
        sell(db, "unnumbered", [40, 40, 0], order_id=None)
        split, unnumbered = figures(db, "split"), figures(db, "unnumbered")
    assert (split["orders"], split["usual_gap"]) == (4, 40)
    assert (unnumbered["orders"], unnumbered["usual_gap"]) == (2, 40)


def test_those_who_stopped_are_good_regulars_who_lapsed_lately(store):
    with store.write() as db:
        with_two_who_stopped(db)
        sell(db, "long gone", every(30, 4, last=210), 900)
        sell(db, "one large order", [130], 3000)
        sell(db, "one busy week", [100, 102, 104], 1000)
        sell(db, None, every(30, 4, last=130), 900)
        assert stopped_buying(db) == StoppedBuying(count=2, monthly_spend=1200, newest=ago(10))


def test_nobody_has_stopped_in_a_shop_without_customers_or_whose_customers_keep_coming(store):
    with store.write() as db:
        assert stopped_buying(db) is None
        sell(db, None, [300, 200, 0])
        assert stopped_buying(db) is None
        regulars(db)
        assert stopped_buying(db) is None
