import os

import pytest
from hypothesis import HealthCheck, settings
from hypothesis.internal.conjecture import providers

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")
# Hypothesis also draws on constants in whichever of our modules are loaded, which depends on the tests' order.
providers._get_local_constants = lambda: providers._local_constants


@pytest.fixture(autouse=True)
def data_folder(tmp_path, monkeypatch):
    """Keeps every test away from the user's own games."""
    monkeypatch.setenv("VEDETTE_DATA", str(tmp_path / "data"))
    return tmp_path / "data"
