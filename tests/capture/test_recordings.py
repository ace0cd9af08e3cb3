import numpy as np
import pytest

from iris_desktop.capture.recordings import Video, write_clip
from iris_desktop.capture.source import SourceError, frames
from tests.people import saved_video, visit


def test_a_saved_clip_replays_the_same_pixels_at_the_same_times(tmp_path):
    pictures, times = list(visit(1, 0.25)), [7.0, 7.03125, 7.125, 7.15625, 7.5]
    write_clip(tmp_path / "clip.mkv", pictures, times)
    replayed = list(frames(Video(tmp_path / "clip.mkv")))
    assert [frame.time for frame in replayed] == [time - 7 for time in times]
    assert np.array_equal([frame.picture for frame in replayed], pictures)


def test_seeking_gives_the_frame_that_playing_gives(tmp_path):
    path = saved_video(tmp_path / "a.avi", visit(1, 0.5))
    played, video = list(frames(Video(path))), Video(path)
    assert all(np.array_equal(video.picture_at(at), played[at].picture) for at in (7, 2, 3, 9, 0))


def test_a_cut_off_video_is_an_error(tmp_path):
    path = saved_video(tmp_path / "a.avi", visit(1, 1))
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(SourceError, match="cut off"):
        list(frames(Video(path)))
