"""The programs run in processes of their own, since libraries are to be noted before any thread starts."""

import subprocess
import sys

import pytest

from device.system.libraries import parts_as_on_disk

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it does nothing elsewhere")

PROGRAM = """
import re, ssl
import cv2, numpy as np
from device.system import libraries

def mapped():
    return int(re.search(r"RssFile:\\s*(\\d+)", open("/proc/self/status").read())[1])

def work():
    picture = np.arange(10_000, dtype=np.uint8).reshape(100, 100)
    return cv2.imencode(".jpg", cv2.blur(picture, (5, 5)))[1].tobytes(), ssl.create_default_context().options

first, before = work(), mapped()
{steps}
print(mapped() < before / 2, work() == first)
"""


def outcome(steps):
    program = PROGRAM.format(steps=steps)
    return subprocess.check_output([sys.executable, "-c", program], text=True).split()


def test_libraries_leave_the_process_and_still_work():
    assert outcome("libraries.note_libraries(); libraries.unmap_libraries()") == ["True", "True"]


def test_a_program_that_has_not_noted_them_keeps_them():
    assert outcome("libraries.unmap_libraries()") == ["False", "True"]


@pytest.mark.parametrize(
    ("access", "name", "written", "swapped", "kept"),
    [
        ("r-xp", "/lib/libc.so.6", 0, 0, 2),
        ("r--p", "/lib/libc.so.6", 4, 0, 1),
        ("r--p", "/lib/libc.so.6", 0, 16, 1),
        ("rw-p", "/lib/libc.so.6", 0, 0, 1),
        ("r--p", "/data/history.db", 0, 0, 1),
    ],
)
def test_only_a_part_of_a_library_that_can_be_read_again_is_noted(access, name, written, swapped, kept):
    part = "{} {} 00000000 fe:00 7   {}\nRss:  8 kB\nAnonymous:  {} kB\nSwap:  {} kB\nVmFlags: rd\n"
    smaps = part.format("1000-2000", access, name, written, swapped)
    smaps += part.format("a000-b000", "r--p", "/lib/libm.so", 0, 0)
    assert parts_as_on_disk(smaps.encode()) == [range(0x1000, 0x2000), range(0xA000, 0xB000)][-kept:]
