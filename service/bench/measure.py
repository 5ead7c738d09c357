"""CPU timing, the yardstick that stages are compared with, and one result's shape."""

import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np

from device.camera.base import Image

_FLAT_CARD = np.array([(0, 0), (200, 0), (200, 300), (0, 300)], np.float32)
_CARD_AREA = 5000


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    unit: str = "ms"
    most: float | None = None  # the target, in the same unit
    most_baselines: float | None = None


def cpu_ms(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return 1000 * (time.process_time() - started)


def median_ms(work: Callable[[], object], runs: int) -> float:
    return statistics.median(cpu_ms(work) for _ in range(runs))


def every_frame_pipeline(picture: Image) -> None:
    """What a plain card reader does to every frame before it has read anything: find and flatten outlines."""
    grey = cv2.GaussianBlur(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), (5, 5), 0)
    _, paper = cv2.threshold(grey, 0, 255, cv2.THRESH_OTSU)
    outlines, _ = cv2.findContours(paper, cv2.RETR_TREE, cv2.CHAIN_APPROX_SIMPLE)
    for outline in outlines:
        if cv2.contourArea(outline) > _CARD_AREA:
            flatten = cv2.getPerspectiveTransform(cv2.boxPoints(cv2.minAreaRect(outline)), _FLAT_CARD)
            cv2.warpPerspective(picture, flatten, (200, 300))
