import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home_folder(tmp_path, monkeypatch):
    """No test touches the real home."""
    folder = tmp_path / "home"
    monkeypatch.setenv("FLASHNN_HOME", str(folder))
    return folder


@pytest.fixture(scope="session")
def shared():
    """Public sample files kept beside the checkout; tests that need them skip without them."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("../shared is absent")
    return folder
