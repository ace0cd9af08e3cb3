import os

import pytest


@pytest.fixture(autouse=True)
def needs_real_data():
    if not os.environ.get("IRIS_DATASETS"):
        pytest.skip("IRIS_DATASETS names no folder of real data sets")
