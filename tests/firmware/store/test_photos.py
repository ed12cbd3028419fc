from itertools import product
from pathlib import Path

import pytest

from kinito.firmware.store.photos import Photos
from support.bench import Bench
from support.damage import flipped, play_rounds

JPEG = b"\xff\xd8 a photo" * 50


def has_lost_some(data):
    photos = Photos(data)
    for key in product((1, 2, 3), (1, 2)):
        photos.read(key)
    return photos.has_lost_some


def keep(photos, key, jpeg=JPEG):
    photos.hold(key, jpeg)
    photos.reveal(key)


@pytest.mark.parametrize(
    "damage",
    [Path.unlink, lambda path: path.write_bytes(JPEG[:100]), lambda path: path.write_bytes(flipped(JPEG, 300))],
    ids=["gone", "cut", "a flipped bit"],
)
def test_the_phones_are_told_once_of_a_lost_photo_when_it_is_asked_for(tmp_path, damage):
    with Bench(tmp_path) as bench:
        play_rounds(bench, 2, JPEG)
    damage(tmp_path / "photos" / "1-1.jpg")
    for storage in ({"status": "warning", "reason": "photo_lost"}, {"status": "ok", "reason": None}):
        with Bench(tmp_path, names=None) as bench:
            assert bench.view["health"]["storage"]["status"] == "ok"
            bench.photo(1, 1)
            assert bench.tap("quiet", on=False) is None
            assert (bench.view["health"]["storage"], bench.photo(1, 2)) == (storage, JPEG)


def test_photos_stay_under_their_cap_by_losing_the_oldest(tmp_path):
    for start in (0, 5):
        photos = Photos(tmp_path, max_bytes=350)
        for throw in range(start, start + 5):
            photos.hold((1, throw), bytes(100))
            photos.reveal((1, throw))
    photos.hold((1, 10), b"hidden")
    assert sorted(path.name for path in (tmp_path / "photos").iterdir()) == ["1-7.jpg", "1-8.jpg", "1-9.jpg"]


def test_photos_that_the_cup_replaced_dropped_or_deleted_are_no_loss(tmp_path):
    photos = Photos(tmp_path, max_bytes=4 * len(JPEG))
    for key in [(1, 1), (1, 2), (2, 1), (3, 1), (3, 2)]:
        keep(photos, key)
    keep(photos, (3, 2), JPEG[::-1])
    photos.delete_game(2)
    assert not has_lost_some(tmp_path)
    assert sorted(path.stem for path in (tmp_path / "photo-checksums").iterdir()) == ["3-1.jpg", "3-2.jpg"]


def test_a_photo_from_a_version_with_no_checksums_is_served_as_it_is(tmp_path):
    (tmp_path / "photos").mkdir()
    (tmp_path / "photos" / "1-1.jpg").write_bytes(JPEG)
    assert (has_lost_some(tmp_path), Photos(tmp_path).read((1, 1))) == (False, JPEG)
