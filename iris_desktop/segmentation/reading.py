"""Reads one place with whichever network suits the size of its iris."""

from dataclasses import replace

import cv2
import numpy as np

from iris_desktop.segmentation.geometry import Circle
from iris_desktop.segmentation.inputs import COARSE, LAYERS
from iris_desktop.segmentation.landmarks import Landmarks, Orbit, read_landmarks
from iris_desktop.segmentation.outline import CLOSE_RADIUS, TYPICAL_PUPIL_RATIO, Outline, read_once, read_outline
from iris_desktop.segmentation.pyramid import Pyramid

SEGMENTED_RADIUS = 12.0  # pixels; the segmenter cannot outline a smaller iris
SAME_PLACE = 0.8  # limbus radii of `Circle.error`, within which both networks mean one iris
CERTAIN = 0.9  # the segmenter's belief in a close iris that overrules the landmarker
SURELY_SHUT = 0.6  # its belief that does the same for a small eye that was there a moment ago
SURE = 9.0  # logit in a sketched layer


def sketch(pyramid: Pyramid, landmarks: Landmarks) -> Outline:
    """An outline drawn from landmarks alone. Its pupil is a guess, and it knows of no lashes or glints."""
    limbus, pupil = landmarks.iris, landmarks.iris.scaled(TYPICAL_PUPIL_RATIO)
    crop = pyramid.resampled(limbus, COARSE.radius, COARSE.size)
    layers = {name: np.full((COARSE.size, COARSE.size), -SURE, np.float32) for name in LAYERS}
    for name, polygon in (("opening", landmarks.opening()), ("disc", limbus.polygon()), ("pupil", pupil.polygon())):
        sixteenths = np.rint((polygon - (crop.x, crop.y)) * (16 / crop.step)).astype(np.int32)
        cv2.fillPoly(layers[name], [sixteenths], SURE, shift=4)
    return Outline(crop, layers, landmarks.open, landmarks.closed, limbus, pupil, landmarks, sketched=True)


def _agree(outline: Outline, landmarks: Landmarks) -> bool:
    return landmarks.belief > 0.5 and outline.limbus.error(landmarks.iris) < SAME_PLACE * outline.limbus.r


def with_landmarks(pyramid: Pyramid, outline: Outline) -> Outline:
    """An open eye with its landmarks, if enough of the face shows around it to give them."""
    landmarks = read_landmarks(pyramid, Orbit.around(outline.limbus))
    return replace(outline, landmarks=landmarks) if _agree(outline, landmarks) else outline


def read_eye(pyramid: Pyramid, orbit: Orbit, last_limbus: Circle | None = None) -> Outline:
    """Read an eye whose place in a face is known roughly."""
    landmarks = read_landmarks(pyramid, orbit)
    guess = landmarks.iris if landmarks.open > 0.5 or last_limbus is None else last_limbus
    if last_limbus and last_limbus.r >= CLOSE_RADIUS and not 0.8 < guess.r / last_limbus.r < 1.25:
        guess = last_limbus  # the landmarker can take the pupil of a pale iris for a dark iris
    close = guess.r >= CLOSE_RADIUS  # the segmenter then judges better than the landmarker whether the eye is shut
    if last_limbus and not close and landmarks.belief < 0.5:
        # A shut eye with little face around it can look like a mouth to the landmarker.
        outline = read_once(pyramid, last_limbus)
        return outline if outline.closed > SURELY_SHUT else sketch(pyramid, landmarks)
    if guess.r < SEGMENTED_RADIUS or (landmarks.open < 0.5 and not close):
        return sketch(pyramid, landmarks)
    outline = read_outline(pyramid, guess)
    if outline.open > max(0.3, outline.closed) and _agree(outline, landmarks):
        return replace(outline, open=max(outline.open, landmarks.open), landmarks=landmarks)
    if close and outline.open > CERTAIN:
        return outline
    if close and outline.closed > 0.5:
        return replace(outline, landmarks=landmarks if landmarks.belief > 0.5 else None)
    if close and landmarks.closed > 0.5 and outline.open + outline.closed < 0.5:
        return outline  # the edge of a card can look like a shut eye to the landmarker
    return sketch(pyramid, landmarks) if landmarks.belief > 0.5 else outline
