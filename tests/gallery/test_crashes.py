import os
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_200_kills_lose_nothing_acknowledged_and_leave_nothing_half_done(location, tmp_path):
    command = [sys.executable, "-m", "tests.gallery.crashing", location, tmp_path, "200"]
    result = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    assert result.stdout.startswith("200 kills")
