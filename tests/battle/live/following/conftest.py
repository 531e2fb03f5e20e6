import pytest

from battle.live.game import Battle
from tests.battle.live.following.tables import FOLLOWING, Table, scenario


@pytest.fixture
def new_table(tmp_path):
    games = []

    def start(setup, watched=True, **settings):
        path, settings = tmp_path / f"{len(games)}.vedette", FOLLOWING.model_copy(update=settings)
        games.append(Battle.create(path, setup, settings=settings, seed=1))
        return Table(games[-1], watched)

    yield start
    for game in games:
        game.close()


@pytest.fixture
def raid(new_table):
    """The Border Raid, with the reivers to move. Their riders go 12 in, and their foot 6."""
    table = new_table(scenario("club"))
    table.do("start")
    return table
