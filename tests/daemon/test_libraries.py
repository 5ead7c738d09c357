"""Each runs in a process of its own, since the libraries are to be noted before any thread starts."""

import subprocess
import sys

import pytest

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
