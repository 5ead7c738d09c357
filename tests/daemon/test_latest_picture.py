import numpy as np

from service.latest_picture import LatestPicture


def plain(shade, width=2304, height=1296):
    return np.full((height, width, 3), shade, np.uint8)


def test_each_picture_takes_the_memory_of_the_last():
    pictures = LatestPicture()
    pictures.offer(plain(10))
    first = pictures.value
    pictures.offer(plain(20))
    assert np.shares_memory(pictures.value, first) and (pictures.value == 20).all()


def test_a_picture_of_another_shape_is_shown_whole():
    pictures = LatestPicture()
    pictures.offer(plain(10))
    pictures.offer(upright := plain(20, 480, 640))
    assert np.array_equal(pictures.value, upright)


def test_a_lent_picture_is_not_written_over():
    pictures = LatestPicture()
    pictures.offer(plain(10))
    with pictures.lent() as (serial, picture):
        pictures.offer(plain(20))
        assert (picture == 10).all()
    pictures.offer(plain(30))
    with pictures.lent() as (later, picture):
        assert later == serial + 1 and (picture == 30).all()
