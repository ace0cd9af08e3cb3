"""Times MediaPipe's face mesh with irises. It runs in MediaPipe's own Python, so it imports nothing of ours.

The arguments are a video, `static` or `tracking`, and the name of a clock in `time`. It prints a JSON list with, for
each frame, the milliseconds taken and whether a face was found.
"""

import json
import sys
import time


def main(path: str, mode: str, clock_name: str) -> None:
    import cv2
    import mediapipe

    video, clock, frames = cv2.VideoCapture(path), getattr(time, clock_name), []
    with mediapipe.solutions.face_mesh.FaceMesh(static_image_mode=mode == "static", refine_landmarks=True) as mesh:
        while (picture := video.read()[1]) is not None:
            rgb = cv2.cvtColor(picture, cv2.COLOR_BGR2RGB)  # counted as decoding
            start = clock()
            faces = mesh.process(rgb).multi_face_landmarks
            frames.append((1000 * (clock() - start), bool(faces)))
    print(json.dumps(frames))


if __name__ == "__main__":
    main(*sys.argv[1:])
