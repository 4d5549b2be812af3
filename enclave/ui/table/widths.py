"""Shares a table's width among its columns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

_NARROWEST = 90
# When deciding whether an extra column fits, a name counts as at most this wide.
_READABLE = 240


@dataclass(frozen=True)
class Need:
    width: int
    # Whether the column may be cut short. A name may; an id or a figure would become useless.
    flexible: bool

    def within(self, limit: int) -> int:
        return min(self.width, limit) if self.flexible else self.width


def share(room: int, needs: Mapping[str, Need], extras: Sequence[str] = ()) -> dict[str, int]:
    """The width of each column that is shown. `extras` are added in order, for as long as they fit."""
    shown = {name: need for name, need in needs.items() if name not in extras}
    for name in filter(needs.__contains__, extras):
        if sum(need.within(_READABLE) for need in (*shown.values(), needs[name])) > room:
            break
        shown[name] = needs[name]
    limit = max((need.width for need in shown.values()), default=0)
    while limit > _NARROWEST and sum(need.within(limit) for need in shown.values()) > room:
        limit -= 1
    widths = {name: need.within(limit) for name, need in shown.items()}
    each, odd = divmod(max(room - sum(widths.values()), 0), len(widths) or 1)
    return {name: width + each + (place < odd) for place, (name, width) in enumerate(widths.items())}
