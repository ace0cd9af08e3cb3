from PySide6.QtCore import QObject

from iris_desktop.ui.widgets.throttle import Throttle
from tests.waiting import PATIENCE


def test_the_first_request_runs_at_once_and_a_burst_runs_once_more_afterwards(qtbot, monkeypatch):
    monkeypatch.setattr("iris_desktop.ui.widgets.throttle.monotonic", lambda: 0.0)
    owner, runs = QObject(), []
    throttle = Throttle(owner, 20, lambda: runs.append(None))
    for _ in range(50):
        throttle.request()
    assert len(runs) == 1
    qtbot.waitUntil(lambda: len(runs) == 2, timeout=1000 * PATIENCE)
