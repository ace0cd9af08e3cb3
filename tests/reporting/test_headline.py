from dataclasses import replace

from iris_desktop.capture.source import Frame
from iris_desktop.codes import Instruction, Reason
from iris_desktop.live.coaching import Guidance
from iris_desktop.live.state import State
from iris_desktop.messages import advice
from iris_desktop.pipeline.analysis import analyse_still
from iris_desktop.reporting.headline import message_for
from iris_desktop.settings import Settings
from iris_desktop.workflows.guided_capture import Capture
from iris_desktop.workflows.outcome import Decision
from tests.people import DESK_RADIUS, RADIUS, photo


def test_only_the_kiosk_greets_with_the_name_of_the_site():
    settings = replace(Settings(), site="The Lab")
    lines = [message_for(State(), settings, public, enrolling=False).headline for public in (True, False)]
    assert lines == ["Welcome to The Lab", "Look into the camera"]


def test_a_small_iris_is_told_to_come_closer_once_and_a_dark_one_to_try_a_lamp_once():
    small = (Reason.TOO_SMALL,)
    line = message_for(State(capture=Capture("failed", reasons=small)), Settings(), public=False, enrolling=True)
    said = f"{line.detail} {advice(small)}"
    assert (said.count("closer"), said.count("lamp")) == (1, 0)
    assert advice([Reason.TOO_DARK, Reason.NO_TEXTURE]).count("lamp") == 1


def test_someone_out_of_attempts_is_told_to_come_closer_only_if_that_would_show_their_iris():
    spent = Decision("unusable", reasons=(Reason.UNSURE, Reason.OUT_OF_ATTEMPTS))
    lines = []
    for radius in (DESK_RADIUS, RADIUS):
        analysis = analyse_still(Frame(photo(1, radius=radius), 0.0, 0))
        state = State(analysis=analysis, decision=spent, guidance=Guidance(Instruction.COME_CLOSER))
        lines.append(message_for(state, Settings(), public=False, enrolling=False).headline)
    assert lines == ["Come closer", "Not confirmed"]
