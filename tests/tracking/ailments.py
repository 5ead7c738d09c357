"""What a real room and camera do to a picture, beyond the demo's light. Each gives a `Film.retouch`."""

import math

import cv2
import numpy as np

_UNCHANGED = 200  # the gain, as a byte, that leaves a pixel as it is


def bands(draw, size):
    """A flickering lamp, through a rolling shutter."""
    depth, rows, speed = draw.uniform(0.06, 0.15), draw.uniform(150, 400), draw.choice([0.3, 1.1, 2.3])

    def retouch(image, number):
        gains = _UNCHANGED * (1 - depth + depth * np.sin(np.arange(size[1]) * 6.28 / rows + number * speed))
        column = np.uint8(gains)[:, None, None].repeat(3, axis=2)
        return _lit(image, cv2.resize(column, size, interpolation=cv2.INTER_NEAREST))

    return retouch


def sunlight(draw, size):
    """Through a blind, coming and going with the clouds."""
    (y, x), angle, pitch = _pixels(size), draw.uniform(0, 3), draw.uniform(60, 160)
    slats = np.sin((x * math.cos(angle) + y * math.sin(angle)) * 6.28 / pitch) > 0
    stripes = cv2.GaussianBlur(np.float32(slats & (x > draw.uniform(0, 600))), (0, 0), 5)[..., None]
    sunny, dull = (_bytes(0.75 + sun * stripes * np.float32([0.7, 0.9, 1])) for sun in (0.45, 0))
    seconds, phase = draw.uniform(10, 30), draw.uniform(0, 6)

    def retouch(image, number):
        sun = min(1, max(0, 0.5 + 1.5 * math.sin(number / 15 * 6.28 / seconds + phase)))
        return _lit(image, cv2.addWeighted(sunny, sun, dull, 1 - sun, 0))

    return retouch


def hunting(draw, size):
    """An automatic exposure that never settles, and burns out a pale table at its brightest."""
    return lambda image, number: cv2.convertScaleAbs(image, alpha=1.05 + 0.3 * math.sin(number / 9))


def glare(draw, size):
    """A lamp's reflection, as wide as a hand of cards."""
    (y, x), middle_x, middle_y = _pixels(size), draw.uniform(200, 1100), draw.uniform(150, 600)
    spot = np.exp(-((x - middle_x) ** 2 + (y - middle_y) ** 2) / 2 / 130**2)
    veil = _bytes(0.55 * spot[..., None].repeat(3, axis=2))
    return lambda image, number: cv2.add(image, veil)


def gloom(draw, size):
    """One weak, warm lamp, and the coarse noise that a camera has in it."""
    coarse = np.random.default_rng(0).normal(0, 1, (size[1] // 2 + 64, size[0] // 2, 3)).astype(np.float32)
    noise = np.int8(7 * cv2.resize(coarse, None, fx=2, fy=2))

    def retouch(image, number):
        dim = cv2.multiply(image, (0.28, 0.38, 0.46, 0))
        return cv2.add(dim, noise[number * 37 % 128 :][: size[1]], dtype=cv2.CV_8U)

    return retouch


AILMENTS = {ailment.__name__: ailment for ailment in (bands, sunlight, hunting, glare, gloom)}


def _pixels(size):
    return np.mgrid[: size[1], : size[0]].astype(np.float32)


def _bytes(gains):
    return np.uint8(np.clip(_UNCHANGED * gains, 0, 255))


def _lit(image, gains):
    return cv2.multiply(image, gains, scale=1 / _UNCHANGED)
