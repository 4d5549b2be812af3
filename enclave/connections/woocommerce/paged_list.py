"""Pages through a WooCommerce collection without missing records, even if some are added or deleted meanwhile."""

from bisect import bisect_left, bisect_right
from collections.abc import AsyncIterator, Collection, Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Generic, TypeVar

from enclave.connections.woocommerce.client import WooClient
from enclave.connections.woocommerce.replies import Dated, Listed

R = TypeVar("R", bound=Listed)
S = TypeVar("S", bound=Listed)

PAGE = 100
# A record's modification time has whole seconds, and is set shortly before the record is completely saved. So each sync
# overlaps the previous one by this much.
_SETTLING = timedelta(seconds=5)


@dataclass(frozen=True)
class Bookmark:
    """A position in a list: the number of rows before it, and the last id that was read."""

    offset: int = 0
    last_id: int = 0


@dataclass(frozen=True)
class ListSize:
    total: int
    # A time in UTC such that any future change will have a later modification time.
    settled: datetime


class PagedList(Generic[R]):
    def __init__(self, client: WooClient, path: str, shape: type[R]) -> None:
        self._client, self._path, self._shape = client, path, shape

    async def survey(self) -> ListSize:
        """The list's size, and the time from which the next sync should read changes.

        That time is no later than the newest record's, since the reply's Date header may come from a proxy whose clock
        is ahead of WordPress's.
        """
        reply = await self._client.get(self._path, orderby="modified", order="desc", per_page=1, _fields=Dated.fields())
        newest = [each.date_modified_gmt for each in self._client.server.parsed(list[Dated], reply.data)]
        settled = min([reply.sent_at.replace(tzinfo=None) - _SETTLING, *filter(None, newest)])
        return ListSize(int(reply.headers.get("x-wp-total", 0)), settled)

    async def total(self) -> int:
        return (await self._rows(Listed, per_page=1))[1]

    async def pages(
        self, since: datetime | None = None, place: Bookmark | None = None, **filters: object
    ) -> AsyncIterator[tuple[list[R], Bookmark, int]]:
        """Yields each page's new rows, the bookmark after them, and how many rows remain.

        Pages are sorted by id, since dates can tie. Each page starts on the last row of the previous one. If that row
        is missing, earlier rows were deleted and the offsets have shifted, so it steps back.
        """
        place = place or Bookmark()
        if since:  # with a "Z" as well, WooCommerce would shift it by the shop's time zone
            filters |= {"modified_after": f"{since:%Y-%m-%dT%H:%M:%S}", "dates_are_gmt": "true"}
        while True:
            start = max(place.offset - 1, 0)
            rows, total = await self._rows(self._shape, offset=start, **filters)
            if start and (not rows or rows[0].id > place.last_id):
                place = Bookmark(max(place.offset - PAGE // 2, 0), place.last_id)
                continue
            fresh = [row for row in rows if row.id > place.last_id]
            is_stuck = start + len(rows) <= place.offset
            place = Bookmark(start + len(rows), max([place.last_id, *(row.id for row in rows)]))
            yield fresh, place, (remaining := max(total - place.offset, 0))
            if not remaining or is_stuck:
                return

    async def every(self, since: datetime | None = None, **filters: object) -> list[R]:
        return [row async for rows, _, _ in self.pages(since, None, **filters) for row in rows]

    async def among(self, ids: Iterable[int], by: str = "include") -> list[R]:
        return [row for some in _joined(ids) for row in await self.every(None, **{by: some})]

    async def differences(self, known: Collection[int], total: int) -> tuple[set[int], set[int]]:
        """The ids that WooCommerce lists but are not `known`, and the known ids that it seems not to list.

        This is a binary search. A range that has as many ids on both sides is assumed to match, so finding one deletion
        takes only a few requests.
        """
        ours = sorted(known)
        unknown: set[int] = set()
        unlisted: set[int] = set()
        # The rows from `start` to `end` have ids between `low` and `high`.
        stretches: list[tuple[int, int, float, float]] = [(0, total, 0, float("inf"))]
        while stretches:
            start, end, low, high = stretches.pop()
            expected = ours[bisect_right(ours, low) : bisect_left(ours, high)]
            if len(expected) == end - start:
                continue
            offset, size = max(start, (start + end - PAGE) // 2), min(end - start, PAGE)
            rows = (await self._rows(Listed, offset=offset, per_page=size))[0] if size > 0 else []
            if not (ids := [row.id for row in rows]):
                unlisted.update(expected)
                continue
            unknown.update(each for each in ids if each not in known)
            unlisted.update({each for each in expected if ids[0] <= each <= ids[-1]}.difference(ids))
            stretches += [(start, offset, low, ids[0]), (offset + len(ids), end, ids[-1], high)]
        return unknown, unlisted

    async def _rows(self, shape: type[S], **query: object) -> tuple[list[S], int]:
        query = {"orderby": "id", "order": "asc", "per_page": PAGE, "_fields": shape.fields()} | query
        reply = await self._client.get(self._path, **query)
        return self._client.server.parsed(list[shape], reply.data), int(reply.headers.get("x-wp-total", 0))  # type: ignore[valid-type]


def _joined(ids: Iterable[int]) -> Iterator[str]:
    ordered = sorted(set(ids))
    for start in range(0, len(ordered), PAGE):
        yield ",".join(map(str, ordered[start : start + PAGE]))
