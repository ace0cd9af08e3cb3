"""Masks of rendered colour eyes, each with one thing that makes it hard. Training draws from other seeds."""

from dataclasses import dataclass, replace

import numpy as np
import pytest

from iris_desktop.debugging.mask_scores import overlap
from iris_desktop.pipeline.view import view_still
from iris_desktop.segmentation.eye import Eye
from iris_desktop.segmentation.geometry import Circle
from iris_desktop.synthetic.anatomy import Pose, paint_iris, random_anatomy
from iris_desktop.synthetic.eye import EYEBALL_RADIUS, draw_eye
from iris_desktop.synthetic.lens import Damage, photograph, to_picture
from iris_desktop.synthetic.lighting import Reflection, Shadow
from iris_desktop.synthetic.surround import draw_lock, draw_socket
from iris_desktop.synthetic.texture import skin
from iris_desktop.training.hardships import pale_iris

SHAPE, MIDDLE, RADIUS = (300, 400), (200, 150), 55
DARK, BROWN, BLUE = 0.0, 0.15, 1.0  # lightness


@dataclass(frozen=True)
class Shot:
    """What was found in a picture, beside what was drawn."""

    eye: Eye | None
    limbus: Circle
    pupil: Circle
    clean: np.ndarray  # iris that nothing hides
    hidden: np.ndarray  # iris behind a lash, a hair or a reflection

    @property
    def mask(self):
        return self.eye.in_picture(self.eye.mask, SHAPE) if self.eye else np.zeros(SHAPE, bool)


def _people(count, lightness=None):
    for seed in range(20_000, 20_000 + count):
        rng = np.random.default_rng(seed)
        yield rng, random_anatomy(rng, seed, lightness)


def _shoot(rng, anatomy, pose, hair=None):
    canvas = skin(rng, SHAPE, anatomy.skin, RADIUS)
    draw_socket(canvas, *MIDDLE, RADIUS, anatomy)
    truth = draw_eye(canvas, *MIDDLE, RADIUS, anatomy, pose)
    opening, disc, pupil, lashes, glints = truth.full_maps(SHAPE).transpose(2, 0, 1)
    cover = np.maximum(lashes, glints)
    if hair is not None:
        cover = np.maximum(cover, draw_lock(canvas, *MIDDLE, RADIUS, hair, rng))
    eyes = view_still(photograph(to_picture(canvas), Damage(blur=0.7, noise=3, jpeg_quality=85), rng)).eyes
    iris = (opening > 0.5) & (disc > 0.5) & (pupil < 0.5)
    return Shot(
        eye=eyes[0].eye if eyes else None,
        limbus=Circle(*truth.limbus),
        pupil=Circle(*truth.pupil),
        clean=iris & (cover <= 0.5),
        hidden=iris & (cover > 0.5),
    )


def _kept(shots):
    return sum((shot.clean & shot.mask).sum() for shot in shots) / sum(shot.clean.sum() for shot in shots)


def _masked(shots):
    return sum((shot.hidden & ~shot.mask).sum() for shot in shots) / sum(shot.hidden.sum() for shot in shots)


def test_a_dark_iris_is_masked_well_at_30_to_40_degrees_of_gaze():
    ious = []
    for rng, anatomy in _people(40, DARK):
        aside = rng.choice([-1, 1]) * EYEBALL_RADIUS * np.sin(np.radians(rng.uniform(30, 40)))
        anatomy = replace(anatomy, iris=anatomy.iris * rng.uniform(0.5, 1))
        shot = _shoot(rng, anatomy, Pose(gaze=(aside, 0), pupil_ratio=rng.uniform(0.25, 0.5)))
        ious.append(overlap(shot.mask, shot.clean))
    print(f"dark eyes at 30 to 40 degrees: mean IoU {np.mean(ious):.3f}, lowest {min(ious):.3f}")
    assert np.mean(ious) >= 0.85


@pytest.mark.parametrize("colour", [(0.13, 0.13, 0.75), (0.08, 0.08, 0.4), (0.2, 0.35, 0.95)])
def test_a_red_pupil_is_outlined(colour):
    errors = []
    for rng, anatomy in _people(15):
        pose = Pose(pupil_ratio=rng.uniform(0.3, 0.6))
        shot = _shoot(rng, replace(anatomy, pupil_colour=np.array(colour)), pose)
        errors.append(shot.eye.pupil.error(shot.pupil) / shot.pupil.r if shot.eye else 1)
    print(f"red-eye {colour}: median error {np.median(errors):.1%} of the pupil's radius, worst {max(errors):.1%}")
    assert np.median(errors) < 0.03
    assert max(errors) < 0.15


@pytest.mark.parametrize("colour", [(0.1, 0.75, 0.65), (0.05, 0.85, 0.85), (0.15, 0.7, 0.3)])
def test_a_vivid_yellow_or_green_iris_is_found(colour):
    found = []
    for rng, anatomy in _people(15):
        iris = paint_iris(anatomy.seed, np.array(colour), np.array(colour), contrast=0.15, limbal_ring=0.2)
        shot = _shoot(rng, replace(anatomy, iris=iris), Pose())
        found.append(overlap(shot.mask, shot.clean) > 0.85)
    print(f"vivid {colour}: {sum(found)} of {len(found)} found and masked")
    assert all(found)


@pytest.mark.parametrize(
    ("lightness", "hair", "floor"), [(DARK, (0.35, 0.48, 0.6), 0.8), (BLUE, (0.04, 0.05, 0.06), 0.55)]
)
def test_hair_that_stands_out_from_the_iris_is_masked(lightness, hair, floor):
    """Thin dark hair is much like a blue iris's own fibres, and little over half of it is caught."""
    shots = [_shoot(rng, anatomy, Pose(), np.array(hair)) for rng, anatomy in _people(30, lightness)]
    found = [shot for shot in shots if shot.eye]
    print(f"hair: {len(found)} of {len(shots)} found, {_masked(found):.1%} masked, {_kept(found):.1%} of the rest kept")
    assert len(found) >= 28
    assert _masked(found) >= floor
    assert _kept(found) >= 0.85


def test_the_shadow_of_the_lid_is_not_taken_for_lashes():
    shots = []
    for rng, anatomy in _people(20, BROWN):
        shadow = Shadow(anatomy.seed, depth=0.7, reach=0.55, softness=0.3, raggedness=0.15, on_sclera=0.4)
        shots.append(_shoot(rng, anatomy, Pose(shadow=shadow)))
    print(f"lid shadow: {_kept(shots):.1%} of the clean iris kept")
    assert _kept(shots) >= 0.95


def test_whitish_marks_leave_no_holes_in_a_pale_iris():
    shots = [_shoot(rng, pale_iris(rng, anatomy), Pose()) for rng, anatomy in _people(20)]
    print(f"pale irises: {_kept(shots):.1%} of the clean iris kept")
    assert _kept(shots) >= 0.97


def test_a_dim_window_in_a_dark_iris_is_masked():
    shots = []
    for rng, anatomy in _people(20, DARK):
        window = Reflection(anatomy.seed, rng.choice([-0.6, 0.6]), 0.1, 0.17, 0.3, colour=(0.11, 0.1, 0.08))
        shots.append(_shoot(rng, anatomy, Pose(glints=(), reflections=(window,))))
    print(f"dim window: {_masked(shots):.1%} masked, {_kept(shots):.1%} of the rest kept")
    assert _masked(shots) >= 0.9
    assert _kept(shots) >= 0.9
