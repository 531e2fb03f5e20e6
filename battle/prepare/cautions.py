"""What the umpire should look at before a game starts. None of it stops the game."""

from battle.prepare.draft import Draft


def cautions(draft: Draft) -> list[str]:
    present = {unit.side for unit in draft.setup.units}
    said = [
        f"{name}: no units. Add some under Forces, unless the game brings them on."
        for side, name in draft.vocabulary().sides.items()
        if side not in present
    ]
    if draft.seen_by != "map" and (outdated := draft.printed.outdated(draft.bound())):
        said.append(f"These have changed since you printed them, so print them again: {outdated}.")
    return said
