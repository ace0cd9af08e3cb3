import cv2
import pytest

from iris_desktop.capture.camera import Camera, CameraError
from tests.cameras import Rig


def test_the_largest_size_with_a_usable_rate_is_chosen(monkeypatch):
    Rig(monkeypatch)
    camera = Camera("bench")
    camera.grab()
    assert (camera.name, camera.size, camera.rate) == ("Bench Cam", (1920, 1080), 30)


def test_a_camera_is_found_again_under_another_index(monkeypatch):
    rig, camera = Rig(monkeypatch), Camera("0")
    camera.grab()
    camera.close()
    rig.index = 4
    camera.grab()
    assert camera.retrieve().any()


def test_a_camera_that_is_not_there_is_named(monkeypatch):
    Rig(monkeypatch)
    with pytest.raises(CameraError, match="Other Cam"):
        Camera("Other Cam").grab()


def test_controls_are_set_in_the_drivers_units_and_again_after_a_replug(monkeypatch):
    rig, controls = Rig(monkeypatch), {"046d:0825": {"exposure": 20, "white balance": 4000}}
    camera = Camera("", controls)
    for _ in range(2):
        rig.properties.clear()
        camera.close()
        camera.grab()
        assert camera.offered == ("focus", "exposure")
        assert (rig.properties[cv2.CAP_PROP_AUTO_EXPOSURE], rig.properties[cv2.CAP_PROP_EXPOSURE]) == (1, 200)
    controls["046d:0825"].clear()
    camera.grab()
    assert rig.properties[cv2.CAP_PROP_AUTO_EXPOSURE] == 3
