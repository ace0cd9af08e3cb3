"""iris-desktop with its window, verify with a small one, and watch with none."""

import os
import signal
from argparse import Namespace
from collections.abc import Callable
from dataclasses import replace
from queue import SimpleQueue

from iris_desktop.cli.console import DONE, PASSPHRASE_VARIABLE, REFUSED, Console
from iris_desktop.errors import IrisError
from iris_desktop.settings import Settings, change_settings, setting
lazy from iris_desktop.cli.opening import cache_of, claimed_id
lazy from iris_desktop.cli.system import check_display
lazy from iris_desktop.live.controls import Controls
lazy from iris_desktop.live.launch import Launch, running_station
lazy from iris_desktop.live.state import State
lazy from iris_desktop.reporting.events import Announcer, decision_record, describe_decision, describe_event
lazy from iris_desktop.ui import app

MAX_TIMEOUT = 86_400  # seconds


def _launch(arguments: Namespace) -> Launch:
    if arguments.demo and (arguments.source or arguments.gallery):
        raise IrisError("--demo has its own people and gallery, so it takes neither --source nor --gallery.")
    passphrase = os.environ.get(PASSPHRASE_VARIABLE) or None
    return Launch(
        arguments.source or "",
        arguments.gallery,
        passphrase,
        arguments.demo,
        arguments.kiosk,
        liveness=not arguments.no_liveness,
    )


def _printer(console: Console) -> Callable[[State], None]:
    announcer = Announcer()
    fault: IrisError | None = None
    log_error = ""

    def report(state: State) -> None:
        nonlocal fault, log_error
        found = state.fault or state.gallery.error
        if found or state.analysis:  # a blank state, such as the last, is no sign of recovery
            fault = found
        for record in announcer.announce(state.decision, fault):
            console.say(record, describe_event(record))
        if state.gallery.log_error and not log_error:
            console.note(state.gallery.log_error)
        log_error = state.gallery.log_error

    return report


def window(arguments: Namespace, console: Console) -> None:
    check_display()
    app.run(_launch(arguments), _printer(console) if arguments.json else None)


def _unattended(arguments: Namespace, console: Console) -> tuple[Launch, Settings, str | None]:
    """What `watch` and `verify` run with, the last being the claim."""
    launch, settings = replace(_launch(arguments), headless=True), Settings.load()
    settings = replace(settings, strictness=arguments.strictness or settings.strictness)
    if launch.demo:
        return launch, settings, arguments.claim
    with cache_of(arguments, console) as cache:  # a wrong gallery or claim is an error now, not a silent wait
        return launch, settings, claimed_id(arguments, cache)


def verify(arguments: Namespace, console: Console) -> None:
    if not 0 < arguments.timeout <= MAX_TIMEOUT:
        raise IrisError(f"--timeout is more than 0 and at most {MAX_TIMEOUT:,} seconds.")
    check_display()
    verification = app.verify(*_unattended(arguments, console), arguments.timeout)
    if verification.error:
        raise verification.error
    record = decision_record(verification.decision)
    console.say(record, describe_decision(record), DONE if verification.passed else REFUSED)


def watch(arguments: Namespace, console: Console) -> None:
    launch, settings, claim = _unattended(arguments, console)
    settings = replace(settings, challenge=False)  # there is no screen to show a dot on
    states: SimpleQueue[State | None] = SimpleQueue()
    report = _printer(console)
    source = launch.open_source(settings.camera_controls, settings.camera)
    with running_station(launch, source, Controls(claim=claim), settings, states.put):
        # Only now is anyone listening. Until here, a signal ends the command as it does any other.
        for ending in (signal.SIGINT, signal.SIGTERM):
            signal.signal(ending, lambda *_: states.put(None))
        while (state := states.get()) and not state.source.ended:
            report(state)
    report(State())
    if state and state.fault:
        raise state.fault


def reset_pin(arguments: Namespace, console: Console) -> None:
    change_settings(setting(pin="", pin_failures=0))
    console.say({"pin": None}, "The PIN is removed. Restart the kiosk to set a new one.")
