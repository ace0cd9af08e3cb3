"""Times the real window, for the benchmarks."""

import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field

from PySide6.QtCore import Qt, QTimer

from iris_desktop.live.launch import Launch
from iris_desktop.settings import Settings
from iris_desktop.ui.app import application, open_window
from iris_desktop.ui.station_client import StationClient

HEARTBEAT = 10  # ms
IDLE_HEARTBEAT = 250  # ms, until an eye is seen; a faster one would be a good part of an idle window's load


@dataclass
class WindowTimes:
    first_overlay: float = float("nan")  # on the wall clock
    delays: list[float] = field(default_factory=list)  # seconds from each frame's arrival to its painting
    stalls: list[float] = field(default_factory=list)  # seconds by which each heartbeat was late


def time_window(launch: Launch, warm_up: float, seconds: float, each_second: Callable[[], None]) -> WindowTimes:
    settings, times = Settings(), WindowTimes()
    app = application(settings)
    with closing(StationClient(launch, settings)) as client:
        window = open_window(client)
        window.resize(1920, 1080)
        start = beat = time.monotonic() + warm_up
        seen = -1

        def painted() -> None:
            nonlocal seen
            analysis = client.state.analysis
            if analysis and analysis.frame.index != seen:
                seen = analysis.frame.index
                if analysis.view.eyes and not times.first_overlay > 0:
                    times.first_overlay = time.time()
                    timer.setInterval(HEARTBEAT)
                if time.monotonic() > start:
                    times.delays.append(time.monotonic() - analysis.frame.time)

        def heartbeat() -> None:
            nonlocal beat
            if (now := time.monotonic()) > start:
                if int(now - start) > int(beat - start):
                    each_second()
                times.stalls.append(now - beat - timer.interval() / 1000)
                beat = now
            if now > start + seconds:
                app.exit()

        window.identify.view.painted.connect(painted)
        timer = QTimer(interval=IDLE_HEARTBEAT, timerType=Qt.TimerType.PreciseTimer)
        timer.timeout.connect(heartbeat)
        timer.start()
        app.exec()
    return times
