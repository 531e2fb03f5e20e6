import pytest

from tests.battle.prepare.drafting import Umpire


@pytest.fixture
def umpire():
    umpire = Umpire()
    yield umpire
    umpire.draft_cameras.close()
