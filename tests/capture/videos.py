"""Videos as phones, camcorders and editors write them. Each frame's brightness gives its number."""

from fractions import Fraction

import av
import numpy as np

RATE, STEP = 25, 7
SAMPLE_RATE, SAMPLES = 48_000, 1024


def numbered(number):
    picture = np.full((96, 128, 3), 20 + STEP * number, np.uint8)
    picture[64:] = np.random.default_rng(number).integers(0, 256, (32, 128, 1))  # so that each frame takes room
    return picture


def number_of(picture):
    return round((picture[:32].mean() - 19) / STEP)  # decoding darkens a little


def write(path, count=30, codec="libx264", start=0, sound_seconds=0, options=None, prepare=None, times=None):
    """`start` is the first frame's time, in frames. In an MP4, those before 0 are trimmed away by an edit list."""
    with open(path, "wb") as file, av.open(file, "w", options=options) as container:
        video = container.add_stream(codec, RATE, options={"g": "12"})
        video.cctx.width, video.cctx.height, video.cctx.pix_fmt = 128, 96, "yuvj420p" if codec == "mjpeg" else "yuv420p"
        video.cctx.bit_rate = 2_000_000
        sound = container.add_stream("aac", SAMPLE_RATE, layout="mono") if sound_seconds else None
        if prepare:
            prepare(video)
        for number in range(count):
            frame = av.VideoFrame.from_ndarray(numbered(number), "bgr24")
            frame.pts, frame.time_base = times[number] if times else start + number, Fraction(1, RATE)
            container.mux(video.encode(frame))
        container.mux(video.encode())
        if sound:
            for at in range(0, sound_seconds * SAMPLE_RATE, SAMPLES):
                silence = av.AudioFrame.from_ndarray(np.zeros((1, SAMPLES), np.float32), "fltp", "mono")
                silence.sample_rate, silence.pts = SAMPLE_RATE, at
                container.mux(sound.encode(silence))
            container.mux(sound.encode())
    return path
