import os
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="session")
def public():
    """Finds a public data set, which lies beside the checkout. A full run needs it."""

    def find(name):
        path = ROOT.parent / "shared/data/public" / name
        if not path.exists():
            assert "INAROW_FULL_SETS" not in os.environ, f"{path} is absent"
            pytest.skip(f"{path} is absent")
        return path

    return find
