"""A stand-in for lgpio, enough for gpiozero's real LGPIOFactory to drive outputs."""

from pathlib import Path

Path(".lgd-nfy0").touch()  # like the real one, it cannot be imported in a read-only folder

SET_PULL_NONE, SET_PULL_UP, SET_PULL_DOWN = 128, 32, 64
BOTH_EDGES, RISING_EDGE, FALLING_EDGE = 3, 1, 2
_OUTPUT = 2

LABELS = {}  # chip number: its label, or None if this user may not open it
levels = {}  # (chip, line): level, for outputs only


class error(Exception):
    pass


def gpiochip_open(number):
    if LABELS.get(number) is None:
        raise error("can not open gpiochip")
    return number


def gpiochip_close(chip):
    pass


def gpio_get_chip_info(chip):
    return [0, 54, f"gpiochip{chip}", LABELS[chip]]


def gpio_claim_input(chip, line, flags=0):
    levels.pop((chip, line), None)


def gpio_claim_output(chip, line, level=0, flags=0):
    levels[chip, line] = int(level)


gpio_write = gpio_claim_output


def gpio_get_mode(chip, line):
    return _OUTPUT if (chip, line) in levels else 0


def gpio_read(chip, line):
    return levels.get((chip, line), 0)
