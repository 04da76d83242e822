"""Cut a straightened scan into lines of text.

The detector says where lines run. The ink gives their exact extent, and the lone digits that the detector misses.
"""

from dataclasses import dataclass
from itertools import groupby, pairwise

import cv2
import numpy as np

from .detection import PALEST_PRINT, outlines, usual_height, with_faded_lines_darkened
from .picture import WHITE, ink_of, without_pale
from .ruling import Pixels, find_rules

FAINTEST_RULE = 195


@dataclass
class LineCrop:
    """One line alone on white, level, and trimmed to its ink."""

    pixels: np.ndarray
    left: float
    top: float
    stray: bool = False  # the detector saw no text here


def segment(grey: np.ndarray, cores: np.ndarray) -> tuple[list[LineCrop], list[Pixels], float]:
    """The lines (longest first), the rules, and the usual height of a line's ink."""
    grey = with_faded_lines_darkened(grey, cores)
    ink = ink_of(without_pale(grey))
    em = usual_height(ink, cores)
    beside_print = cv2.dilate(ink, np.ones((1, int(2.5 * em)), np.uint8))
    ink |= (grey < PALEST_PRINT) & cores & beside_print  # 一 is a hairline
    rules, ruled = find_rules((grey < FAINTEST_RULE).view(np.uint8) & ~cores | ink, cores, em)
    walls = np.zeros_like(ink)
    for left, top, right, bottom in rules:
        if bottom - top > right - left or cores[top:bottom, left:right].mean() < 0.5:  # not an underline
            walls[top:bottom, left:right] = ruled[top:bottom, left:right]
    ink &= ~ruled
    grey = grey | WHITE * ruled
    _, labels, stats, _ = cv2.connectedComponentsWithStats(ink)
    blots = np.column_stack([stats[:, :2], stats[:, :2] + stats[:, 2:4]])
    free = stats[:, 4] >= 2
    free[0] = False
    lines = _claim(blots, free, cores & ~walls, em)
    lines += _strays(blots, free, ink.shape, em)
    crops = [row for line in _join(lines, walls, em) for row in _rows(_crop(grey, labels, blots, line, em), em)]
    return sorted(crops, key=lambda crop: -_text_length(crop, em)), rules, em


def _text_length(crop: LineCrop, em: float) -> int:
    """Its width, or 0 if it is too low to be text."""
    height, width = crop.pixels.shape
    return width if height > em / 2 else 0


@dataclass
class InkLine:
    blots: np.ndarray  # labels of the connected pieces of ink
    box: Pixels
    slope: float = 0.0
    stray: bool = False


def _bounds(boxes: np.ndarray) -> Pixels:
    return (*boxes[:, :2].min(axis=0).tolist(), *boxes[:, 2:].max(axis=0).tolist())


def _claim(blots: np.ndarray, free: np.ndarray, cores: np.ndarray, em: float) -> list[InkLine]:
    """Give each piece of ink to the core that runs nearest to its middle."""
    x, y = (blots[:, :2] + blots[:, 2:]).T / 2
    heights = blots[:, 3] - blots[:, 1]
    nearest, owner = np.full(len(blots), np.inf), np.full(len(blots), -1)
    tracks: list[tuple[float, np.ndarray]] = []
    for outline in outlines(cores):
        left, _, width, _ = cv2.boundingRect(outline)
        shape = cv2.moments(outline)
        if shape["m00"] < em * em / 20:
            continue
        slope = shape["mu11"] / shape["mu20"] if width > 4 * em else 0.0
        if abs(slope) > 0.12:  # a watermark across the page
            continue
        thickness = shape["m00"] / width
        reach = thickness / 2 + min(thickness, width) * 0.55
        middle = shape["m01"] / shape["m00"] + slope * (x - shape["m10"] / shape["m00"])
        off = np.abs(y - middle)
        beyond = np.maximum(np.maximum(left - x, x - left - width), 0)
        within = free & (off < reach) & (beyond < min(thickness, width) * 0.6)
        shared = free & (beyond == 0) & (heights > 1.7 * em) & (heights < 4 * em) & (heights > 2.2 * reach)
        shared &= (blots[:, 1] < middle) & (middle < blots[:, 3])
        closer = within & (heights <= 2.6 * reach) & (off + beyond < nearest)
        nearest[closer], owner[closer] = (off + beyond)[closer], len(tracks)
        tracks.append((slope, np.flatnonzero(shared)))
    lines = []
    for index, (slope, shared) in enumerate(tracks):
        own = np.setdiff1d(np.flatnonzero(owner == index), shared)
        if own.size:
            own = _without_specks(own, blots, em)
            lines.append(InkLine(np.append(own, shared), _bounds(blots[own]), slope))
            free[lines[-1].blots] = False
    return lines


def _without_specks(own: np.ndarray, blots: np.ndarray, em: float) -> np.ndarray:
    """Dots and accents stay close to the letters."""
    boxes = blots[own]
    letters = boxes[(boxes[:, 2:] - boxes[:, :2]).max(axis=1) > em / 4]
    if not len(letters):
        return own
    return own[(boxes[:, 3] > letters[:, 1].min() - em / 5) & (boxes[:, 1] < letters[:, 3].max() + em / 10)]


def _strays(blots: np.ndarray, free: np.ndarray, shape: tuple[int, ...], em: float) -> list[InkLine]:
    """Groups of ink that no core claimed and that could be characters."""
    left_over = np.flatnonzero(free & ((blots[:, 2:] - blots[:, :2]) < (4 * em, 2 * em)).all(axis=1))
    smeared = np.zeros(shape, np.uint8)
    across, down = int(em / 4), int(em / 8)
    for left, top, right, bottom in blots[left_over]:
        smeared[max(top - down, 0) : bottom + down, max(left - across, 0) : right + across] = 1
    lines = []
    for outline in outlines(smeared):
        x, y, width, height = cv2.boundingRect(outline)
        boxes = blots[left_over]
        members = left_over[((boxes[:, :2] >= (x, y)) & (boxes[:, 2:] <= (x + width, y + height))).all(axis=1)]
        if height < 2.2 * em:
            lines.append(InkLine(members, _bounds(blots[members]), stray=True))
    return lines


def _join(lines: list[InkLine], walls: np.ndarray, em: float) -> list[InkLine]:
    """Join pieces of one row that stand close, so that each is read with its neighbours. Drop specks."""
    joined: list[InkLine] = []
    for line in sorted(lines, key=lambda line: line.box[0]):
        level = (other for other in reversed(joined) if other.box[1] < line.box[3] and line.box[1] < other.box[3])
        before = next((other for other in level if _continues(other, line, walls, em)), None)
        if before is None:
            if not line.stray or _extent(line.box) > 0.45 * em:
                joined.append(line)
            continue
        if _extent(line.box) > _extent(before.box):
            before.slope = line.slope
        before.blots = np.append(before.blots, line.blots)
        before.box = _bounds(np.array([before.box, line.box]))
        before.stray &= line.stray
    return joined


def _extent(box: Pixels) -> int:
    return max(box[2] - box[0], box[3] - box[1])


def _continues(first: InkLine, second: InkLine, walls: np.ndarray, em: float) -> bool:
    (_, top, right, bottom), (next_left, next_top, _, next_bottom) = first.box, second.box
    low, high = sorted((bottom - top, next_bottom - next_top))
    overlap = min(bottom, next_bottom) - max(top, next_top)
    reach = 1.3 * em if _extent(second.box) > 0.45 * em else 0.5 * em
    if overlap < 0.6 * low or next_left - right > reach or high > 2 * max(low, em):
        return False
    return not walls[(max(top, next_top) + min(bottom, next_bottom)) // 2, right:next_left].any()


def _crop(grey: np.ndarray, labels: np.ndarray, blots: np.ndarray, line: InkLine, em: float) -> LineCrop:
    left, _, right, _ = _bounds(blots[line.blots])
    _, top, _, bottom = line.box  # ink shared with the next line is cut off here
    area = np.s_[top:bottom, left:right]
    foreign = (blots[:, 2:] - blots[:, :2]).max(axis=1) > em / 4  # specks may be what is left of a hairline
    foreign[line.blots] = foreign[0] = False
    pixels = grey[area] | WHITE * cv2.dilate(foreign[labels[area]].view(np.uint8), np.ones((3, 3), np.uint8))
    height, width = pixels.shape
    if abs(line.slope) * width > 0.12 * em:
        shear = np.array([[1, 0, 0], [-line.slope, 1, line.slope * width / 2]])
        level = cv2.warpAffine(pixels, shear, (width, height), borderValue=(WHITE,))
        rows = np.flatnonzero(ink_of(level).any(axis=1))
        if 0 < rows.size < height:
            return LineCrop(level[rows[0] : rows[-1] + 1], left, top + int(rows[0]), line.stray)
    return LineCrop(pixels, left, top, line.stray)


def _rows(crop: LineCrop, em: float) -> list[LineCrop]:
    """The detector takes the short lines of a narrow cell for one block."""
    height, width = crop.pixels.shape
    if height < 1.45 * em or width < 1.5 * em:
        return [crop]
    edges = np.flatnonzero(np.diff(ink_of(crop.pixels).any(axis=1), prepend=0, append=0)).reshape(-1, 2)
    if len(edges) < 2 or np.diff(edges).min() < 0.55 * em:
        return [crop]
    return [LineCrop(crop.pixels[top:bottom], crop.left, crop.top + top, crop.stray) for top, bottom in edges.tolist()]


def find_leader(crop: LineCrop, em: float) -> tuple[int, int] | None:
    """Where a long row of dots starts and ends, as in a table of contents."""
    thickness = ink_of(crop.pixels).sum(axis=0).tolist()
    runs = np.flatnonzero(np.diff(np.array(thickness) > 0, prepend=0, append=0)).reshape(-1, 2).tolist()
    groups = groupby(runs, lambda run: max(run[1] - run[0], *thickness[run[0] : run[1]]) < 0.27 * em)
    dotted = (list(group) for is_dot, group in groups if is_dot)
    rows = [dots for dots in dotted if len(dots) > 8]
    if not rows:
        return None
    for before, after in pairwise(rows):
        if after[0][0] - before[-1][1] > 2 * em:  # text lies between, not a blot
            return rows[0][0][0], before[-1][1]
    return rows[0][0][0], rows[-1][-1][1]
