import os
import socket
import sys
from fractions import Fraction

import av
import cv2
import numpy as np
import pytest
from PIL import Image

from iris_desktop.capture.pictures import files_under, is_video, read_picture
from iris_desktop.capture.recordings import Video, write_clip
from iris_desktop.capture.source import SourceError, frames
from tests.capture.videos import RATE, number_of, numbered, write
from tests.people import visit

INDEX_FIRST = {"movflags": "faststart"}
WHOLE = {
    "plain.mp4": {},
    "fragmented.mp4": {"options": {"movflags": "frag_keyframe+empty_moov"}},
    "long sound.mp4": {"sound_seconds": 4},
    "long sound.mkv": {"sound_seconds": 4},
    "late start.mkv": {"start": 250},
    "late start.mp4": {"start": 250},
    "streamed.webm": {"codec": "libvpx", "options": {"live": "1"}},
    "webcam.avi": {"codec": "mjpeg"},
    "reordered.avi": {},
    "camcorder.MTS": {"start": 37},
    "old.mpg": {"codec": "mpeg2video"},
    "old.wmv": {"codec": "wmv2"},
    "raw.h264": {},
    "raw.mjpeg": {"codec": "mjpeg"},
    "Глаз 目 %d.mov": {},
}


def numbers(path):
    return [number_of(frame.picture) for frame in frames(Video(path))]


def read_until_error(path, cause):
    read = []
    with pytest.raises(SourceError, match=cause):
        for frame in frames(Video(path)):
            read.append(number_of(frame.picture))
    return read


@pytest.mark.parametrize("name", WHOLE)
def test_a_sound_video_gives_every_frame_on_a_clock_that_starts_at_zero(name, tmp_path):
    path = write(tmp_path / name, **WHOLE[name])
    played = list(frames(Video(path)))
    assert is_video(path) and files_under(tmp_path) == [str(path)]
    assert [number_of(frame.picture) for frame in played] == list(range(Video(path).length)) == list(range(30))
    assert [frame.time for frame in played] == pytest.approx(np.arange(30) / RATE, abs=1e-3)


@pytest.mark.parametrize("name", WHOLE)
def test_seeking_gives_the_frame_that_playing_gives(name, tmp_path):
    video, order = Video(write(tmp_path / name, **WHOLE[name])), [17, 2, 3, 29, 12, 11, 0]
    assert [number_of(video.picture_at(index)) for index in order] == order
    with pytest.raises(SourceError, match="no frame 30"):
        video.picture_at(30)


def test_a_trimmed_mp4_gives_only_the_frames_that_were_kept(tmp_path):
    video = Video(path := write(tmp_path / "a.mp4", start=-20))
    assert numbers(path) == list(range(20, 30))
    assert (video.length, number_of(video.picture_at(5))) == (10, 25)


def test_uneven_times_are_kept(tmp_path):
    played = frames(Video(write(tmp_path / "a.mkv", 4, times=[0, 1, 5, 50])))
    assert [frame.time for frame in played] == pytest.approx([0, 0.04, 0.2, 2])


@pytest.mark.parametrize("share", [0.5, 0.82, 0.99])
@pytest.mark.parametrize("name", ["plain.mp4", "fragmented.mp4", "long sound.mkv", "webcam.avi"])
def test_a_cut_off_video_gives_what_it_has_and_then_an_error(name, share, tmp_path):
    path = write(tmp_path / name, **(WHOLE[name] or {"options": INDEX_FIRST}))
    os.truncate(path, int(share * path.stat().st_size))
    assert read_until_error(path, "cut off")[:5] == [0, 1, 2, 3, 4]


def test_one_damaged_frame_loses_no_other(tmp_path):
    path = write(tmp_path / "a.avi", codec="mjpeg")
    with av.open(path) as container:
        packet = list(container.demux())[10]
    path.write_bytes(path.read_bytes().replace(bytes(packet), bytes(packet.size)))
    assert read_until_error(path, "damaged") == [*range(10), *range(11, 30)]


def test_motion_jpeg_frames_that_are_passed_over_are_not_decoded(tmp_path):
    path = write(tmp_path / "a.avi", codec="mjpeg")
    with av.open(path) as container:
        packet = list(container.demux())[10]
    path.write_bytes(path.read_bytes().replace(bytes(packet), bytes(packet.size)))
    video = Video(path)
    wanted = [number_of(video.retrieve()) for index, _ in enumerate(iter(video.grab, None)) if index % 7 == 0]
    assert wanted == [0, 7, 14, 21, 28]  # with no error, since the damage was never met


@pytest.mark.parametrize("degrees", [90, 180, -90])
def test_a_phones_video_is_turned_upright(degrees, tmp_path):
    path = write(tmp_path / "a.mp4", 1, prepare=lambda stream: stream.set_display_rotation(degrees))
    upright = np.rot90(numbered(0), degrees // 90)
    assert cv2.absdiff(Video(path).picture_at(0), upright.copy()).mean() < 5


def test_a_camcorders_wide_pixels_are_made_square(tmp_path):
    def widen(stream):
        stream.cctx.sample_aspect_ratio = Fraction(3, 2)

    assert Video(write(tmp_path / "a.mts", 3, prepare=widen)).picture_at(0).shape == (96, 192, 3)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux allows such a name")
def test_a_name_need_not_be_utf8(tmp_path):
    path = tmp_path / os.fsdecode(b"caf\xe9.mkv")
    write_clip(path, [numbered(0), numbered(1)], [0, 1])
    assert numbers(path) == [0, 1]


def test_a_title_need_not_be_utf8(tmp_path):
    path = write(tmp_path / "a.avi", 2, "mjpeg", prepare=lambda stream: stream.metadata.update(title="Vide0"))
    path.write_bytes(path.read_bytes().replace(b"Vide0", "Vidéo".encode("latin-1")))
    assert numbers(path) == [0, 1]


@pytest.mark.parametrize("content", [b"hello", bytes(5000)])
def test_a_file_that_is_no_video_says_so(content, tmp_path):
    (tmp_path / "a.mp4").write_bytes(content)
    assert read_until_error(tmp_path / "a.mp4", "not a video") == []


def test_a_file_with_only_sound_says_so(tmp_path):
    assert read_until_error(write(tmp_path / "a.mp4", 0, sound_seconds=1), "holds no video") == []


def test_a_playlist_under_a_videos_name_leads_nowhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "other.mkv")
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = f"http://127.0.0.1:{server.getsockname()[1]}/a.ts"
        for playlist in (
            f"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{address}\n#EXT-X-ENDLIST\n",
            "ffconcat version 1.0\nfile other.mkv\n",
        ):
            (tmp_path / "a.mp4").write_text(playlist)
            assert read_until_error("a.mp4", "not a video") == []
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


@pytest.mark.parametrize("suffix", [".tif", ".gif", ".png", ".webp", ".avif"])
def test_a_picture_with_several_frames_is_a_video(suffix, tmp_path):
    first, *rest = (Image.fromarray(numbered(number)) for number in range(3))
    first.save(
        path := tmp_path / f"a{suffix}", save_all=True, append_images=rest, duration=[100, 300, 100], lossless=True
    )
    video = Video(path)
    assert (is_video(path), numbers(path), video.length, number_of(video.picture_at(2))) == (True, [0, 1, 2], 3, 2)
    times = [0, 0.04, 0.08] if suffix == ".tif" else [0, 0.1, 0.4]
    assert [frame.time for frame in frames(Video(path))] == pytest.approx(times)
    with pytest.raises(SourceError, match="several frames"):
        read_picture(path)


def test_the_pages_of_a_tiff_may_have_sixteen_bits(tmp_path):
    pages = [np.uint16(numbered(number)[..., 0]) * 257 for number in range(3)]
    cv2.imwritemulti(str(tmp_path / "a.tif"), pages)
    assert numbers(tmp_path / "a.tif") == [0, 1, 2]


def test_a_preview_is_not_a_second_frame(tmp_path):
    picture, preview = Image.fromarray(numbered(5)), Image.new("RGB", (16, 12))
    picture.save(tmp_path / "a.tif", save_all=True, append_images=[preview], tiffinfo={254: 1})
    picture.save(tmp_path / "a.mpo", save_all=True, append_images=[preview])
    picture.save(tmp_path / "a.gif")
    for path in tmp_path.iterdir():
        assert (is_video(path), number_of(read_picture(path))) == (False, 5)


@pytest.mark.parametrize("suffix", [".mkv", ".avi"])
def test_a_saved_clip_replays_the_same_pixels_at_the_same_times(suffix, tmp_path):
    pictures, times = list(visit(1, 0.25)), [7.0, 7.03125, 7.125, 7.15625, 7.5]
    write_clip(path := tmp_path / f"clip{suffix}", pictures, times)
    replayed = list(frames(Video(path)))
    assert [frame.time for frame in replayed] == [time - 7 for time in times]
    assert np.array_equal([frame.picture for frame in replayed], pictures)
