import numpy as np
import pytest

from iris_desktop.methods import eye_region
from iris_desktop.segmentation.inputs import REGION_WINDOW
from iris_desktop.training.faces import light, props
from iris_desktop.training.faces.stage import EYE_X, Stage, similarity


def _bare_skin():
    window = REGION_WINDOW
    stage = Stage.blank(similarity(window.scale, 0, (EYE_X, 0), (window.x, window.y)), window.width, window.height)
    stage.canvas += 0.5
    return stage


@pytest.mark.parametrize(("prop", "foreign"), [(props.glasses, True), (props.fringe, True), (props.shadows, False)])
def test_things_are_marked_foreign_and_light_is_not(prop, foreign):
    stages = [_bare_skin() for _ in range(5)]
    for seed, stage in enumerate(stages):
        prop(np.random.default_rng(seed), stage)
    assert any(np.ptp(stage.canvas) > 0.05 for stage in stages)
    assert any(stage.foreign.max() > 0.5 for stage in stages) == foreign


def test_retouching_keeps_what_lies_beyond_the_frame_apart():
    picture = np.random.default_rng(0).integers(1, 255, (REGION_WINDOW.height, REGION_WINDOW.width), np.uint8)
    picture[:20] = 0
    for seed in range(5):
        assert np.array_equal(light.retouch(np.random.default_rng(seed), picture) > 0, picture > 0)


def test_the_descriptor_is_trained_through_the_products_own_comparison():
    torch = pytest.importorskip("torch", reason="needs the train extra")
    from iris_desktop.training.face_networks import evidence

    rng = np.random.default_rng(0)
    shared = rng.normal(size=(48, 16, 16))
    directions = [shared + rng.normal(size=shared.shape) for _ in range(2)]
    codes = [
        eye_region._packed(one / np.linalg.norm(one, axis=2, keepdims=True), np.ones((48, 16, 1)), left=False)
        for one in directions
    ]
    planes = [eye_region._by_place(eye_region._unpacked(code.record)[0][0]) for code in codes]
    probe, template = (
        torch.tensor(np.dstack([plane, np.full(plane.shape[:2], extra)])).permute(2, 0, 1)[None].float()
        for plane, extra in zip(planes, (-eye_region.DISAGREEMENT, 1), strict=True)
    )
    assert evidence(probe, template).item() == pytest.approx(
        eye_region.evidence(codes[0], codes[1].record)[0], rel=0.03
    )
