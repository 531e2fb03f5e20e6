"""Command radius and coherency."""

from collections.abc import Iterable

from rules.kit.units import near
from rules.table.pieces import Stand
from rules.table.table import Table


def in_command(table: Table, unit: str, leaders: Iterable[str], radius: float) -> bool:
    """Whether any part of a unit is within a leader's radius. The unseen have the benefit of the doubt."""
    stands = table.of(unit)
    return not stands or any(
        not table.of(leader) or near(table, stands, table.of(leader), radius) for leader in leaders
    )


def stragglers(table: Table, unit: str, gap: float) -> list[Stand]:
    """The stands outside a unit's largest chain, in which each is within `gap` of another."""
    if (key := (stragglers, unit, gap, table.lean)) not in table.memo:  # a view asks several times
        table.memo[key] = _stragglers(table, unit, gap)
    return list(table.memo[key])


def _stragglers(table: Table, unit: str, gap: float) -> list[Stand]:
    loose, chains = list(table.of(unit)), []
    if len(loose) < sum(stand.in_play for stand in table.all_of(unit)):
        return []  # one that has not been seen may be the link
    while loose:
        chain = [loose.pop(0)]
        for link in chain:  # it grows as it is walked
            joined = [stand for stand in loose if near(table, [link], [stand], gap)]
            loose = [stand for stand in loose if stand not in joined]
            chain += joined
        chains.append(chain)
    body = max(chains, key=len, default=[])
    return [stand for stand in table.of(unit) if stand not in body]
