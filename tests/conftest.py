import os
from functools import wraps

import pytest
from hypothesis import HealthCheck, settings

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def data_folder(tmp_path, monkeypatch):
    """Keeps every test away from the user's own games."""
    monkeypatch.setenv("VEDETTE_DATA", str(tmp_path / "data"))
    return tmp_path / "data"


@pytest.fixture(autouse=True, scope="session")
def seeded_games():
    """The server opens games with no seed. In tests, their dice and computer are the same on every run."""
    from battle.live.game import Battle  # NumPy must load after its threads are set

    open_game = Battle.__init__

    @wraps(open_game)
    def open_seeded(battle, *given, seed=None, **named):
        open_game(battle, *given, seed=0 if seed is None else seed, **named)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Battle, "__init__", open_seeded)
        yield
