"""What a set-up's sheets were last printed for, so that a later change can ask for them again."""

import hashlib

from battle.setup.doubts import some_of
from battle.setup.model import Setup, StandEntry
from rules.charts import Strict


class Printed(Strict):
    """A digest of each design. One that was never printed has none."""

    anchors: str = ""
    stands: dict[str, str] = {}

    def including(self, setup: Setup) -> "Printed":
        stands = {stand.id: _holder(setup, stand) for stand in setup.stands if stand.tags}
        return Printed(anchors=_cards(setup) if setup.anchors else self.anchors, stands=self.stands | stands)

    def outdated(self, setup: Setup) -> str:
        """What has changed since, in words. Empty if nothing has."""
        owners = [(unit.name or unit.id, unit.stands) for unit in setup.units] + [
            ("the spares", setup.spares)
        ]
        names = [
            name
            for name, stands in owners
            if any(s.tags and s.id in self.stands and self.stands[s.id] != _holder(setup, s) for s in stands)
        ]
        cards = [] if self.anchors in ("", _cards(setup)) else ["the anchor cards"]
        return ", and ".join([*cards, f"the tags of {some_of(names)}"] if names else cards)


def _cards(setup: Setup) -> str:
    """A corner card serves a table of any size, so its place is left out."""
    return _digest(setup, [(anchor.tag, anchor.size, anchor.slides) for anchor in setup.anchors])


def _holder(setup: Setup, stand: StandEntry) -> str:
    return _digest(setup, [(tag.id, tag.size, tag.at, tag.height, tag.turn, tag.mount) for tag in stand.tags])


def _digest(setup: Setup, design: object) -> str:
    return hashlib.sha256(f"{setup.table.tag_family} {design}".encode()).hexdigest()[:12]
