import time

import pytest

from iris_desktop.reporting.days import local_day, local_time


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="the time zone cannot be changed here")
def test_a_stored_time_is_shown_on_the_local_day(monkeypatch):
    stored = "2030-01-31T20:00:00.000+00:00"
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "EAST-9")
        time.tzset()
        shown = local_day(stored), local_time(stored)
    time.tzset()
    assert shown == ("2030-02-01", "2030-02-01 05:00:00")
