"""Makes templates.npz: `python -m templates.index.build [FONT_FOLDER]`, from the top of the checkout.

Many generated prints of each sign are clustered, and each cluster's mean is one template.
"""

import sys
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.random import Generator

from device.vision.read.index.templates import FILE, FOREIGN, GLYPH_NAMES, NOTHING, PIP_NAMES, Templates
from device.vision.read.patches import GLYPH, PIP, Array, Descriptor, unit_rows
from templates.index import fonts
from templates.index.samples import Samples

SEED = 21
PRINTS_PER_TEMPLATE = 100
CLUSTERING_ROUNDS = 8
# Added to the scatter within a sign, in units of its mean, so that no axis is trusted too far.
SHRINKAGE = 2.0
RIDGE = 1e-6
BATCH = 2000

# How many templates each name gets.
GLYPH_SHARES = dict.fromkeys(GLYPH_NAMES, 52) | dict.fromkeys(FOREIGN, 14) | {NOTHING: 420}
PIP_SHARES = dict.fromkeys(PIP_NAMES, 44) | {NOTHING: 140}


def discriminant_axes(groups: Sequence[Array], count: int) -> Array:
    """The directions in which all prints vary most, measured against how prints of one sign vary."""
    within = np.mean([np.cov(group.T) for group in groups[:-1]], axis=0)
    within += SHRINKAGE * np.trace(within) / len(within) * np.eye(len(within))
    whiten = np.linalg.inv(np.linalg.cholesky(within)).T
    _, directions = np.linalg.eigh(whiten.T @ np.cov(np.concatenate(groups).T) @ whiten)
    return whiten @ directions[:, -count:]


def cluster(points: Array, count: int, random: Generator) -> Array:
    centres = points[random.choice(len(points), count, replace=False)]
    for _ in range(CLUSTERING_ROUNDS):
        sums = centres.copy()
        np.add.at(sums, (points @ centres.T).argmax(axis=1), points)
        centres = unit_rows(sums)
    return centres


def fit_votes(templates: Templates, groups: Sequence[Array]) -> Array:
    """The least-squares votes by which each print scores 1 for its own name and 0 for the others."""
    count = len(templates.shapes)
    gram, wanted = np.zeros((count, count)), np.zeros((count, len(groups)))
    for column, group in enumerate(groups):
        for start in range(0, len(group), BATCH):
            likeness = templates.likeness(group[start : start + BATCH]).astype(float)
            gram += likeness.T @ likeness
            wanted[:, column] += likeness.sum(axis=0)
    return np.linalg.solve(gram + RIDGE * sum(map(len, groups)) * np.eye(count), wanted)


def prints(patch_of: Callable[[str], Array], name: str, count: int, by: Descriptor) -> Array:
    patches = np.array([patch_of(name) for _ in range(count)])
    return np.concatenate([by.describe(patches[start : start + BATCH]) for start in range(0, count, BATCH)])


def summarise(groups: Sequence[Array], axis_count: int, random: Generator) -> Templates:
    """Templates for groups of prints, the last group being "none of these"."""
    mean = np.concatenate(groups).mean(axis=0)
    axes = discriminant_axes(groups, axis_count).astype(np.float32)
    templates = Templates(mean, axes, np.empty(0), np.empty(0))
    shapes = [cluster(templates.project(g), len(g) // PRINTS_PER_TEMPLATE, random) for g in groups]
    templates = replace(templates, shapes=np.concatenate(shapes))
    return replace(templates, votes=fit_votes(templates, groups))


def main(font_folder: str = "/usr/share") -> None:
    random = np.random.default_rng(SEED)
    samples = Samples(fonts.find(Path(font_folder)), random)
    stored: dict[str, Any] = {}
    for kind, patch_of, shares, descriptor, axis_count in (
        ("glyph", samples.glyph_patch, GLYPH_SHARES, GLYPH, 72),
        ("pip", samples.pip_patch, PIP_SHARES, PIP, 40),
    ):
        groups = [prints(patch_of, name, n * PRINTS_PER_TEMPLATE, descriptor) for name, n in shares.items()]
        templates = summarise(groups, axis_count, random)
        stored |= {f"{kind}_{part}": value.astype(np.float16) for part, value in asdict(templates).items()}
        print(f"{len(templates.shapes)} {kind} templates from {sum(map(len, groups))} prints")
    with FILE.with_suffix(".new").open("wb") as new:
        np.savez(new, **stored)
    Path(new.name).replace(FILE)


if __name__ == "__main__":
    main(*sys.argv[1:])
