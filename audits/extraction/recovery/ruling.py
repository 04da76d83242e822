"""Find the rules of a scan's tables."""

import cv2
import numpy as np

from .detection import outlines

SMALLEST_GRID = 9  # characters wide

Pixels = tuple[int, int, int, int]  # left, top, right, bottom
InkStroke = tuple[Pixels, np.ndarray]  # a box, and a mask of the stroke's pixels in it


def find_rules(ink: np.ndarray, cores: np.ndarray, em: float) -> tuple[list[Pixels], np.ndarray]:
    """Each rule as a thin box, and a mask of their pixels. `cores` marks the middles of text lines."""
    level = [stroke for stroke in _strokes(ink, em) if _may_be_level_rule(stroke, cores, em)]
    upright = _upright_rules(ink, cores, level, em)
    mask = np.zeros_like(ink)
    _draw(upright, mask)
    level = [(box, pixels) for box, pixels in level if box[2] - box[0] > 4 * em or _joins(mask, box, int(em / 3))]
    _draw(level, mask)
    _erase_small_grids(mask, em)
    across = [box for box, _ in level if _area(mask, box).any()]
    down = [box for box, _ in upright if _area(mask, box).any()]
    mended_across = _mend(across, down, cores, mask, em)
    mended_down = _flip(_mend(_flip(down), _flip(across), cores.T, mask.T, em))
    return mended_across + mended_down, cv2.dilate(mask, np.ones((3, 3), np.uint8))


def _may_be_level_rule(stroke: InkStroke, cores: np.ndarray, em: float) -> bool:
    """It lies outside the lines of text, or it is long and thin."""
    box, pixels = stroke
    thickness = pixels.sum() / pixels.shape[1]
    return _area(cores, box).mean() < 0.5 or (box[2] - box[0] > 6 * em and thickness < em / 4)


def _upright_rules(ink: np.ndarray, cores: np.ndarray, level: list[InkStroke], em: float) -> list[InkStroke]:
    """The strokes of large type are as long as a short rule, but meet no long level one."""
    long_level = np.zeros_like(ink)
    _draw([(box, pixels) for box, pixels in level if box[2] - box[0] > 2.5 * em], long_level)
    rules = []
    for (top, left, bottom, right), pixels in _strokes(cv2.transpose(ink), em):
        box = left, top, right, bottom
        is_long_or_joined = bottom - top > 5 * em or _area(long_level, box, int(em / 3)).any()
        if is_long_or_joined and _area(cores, box).mean() < 0.7:
            rules.append((box, pixels.T))
    return rules


def _draw(strokes: list[InkStroke], mask: np.ndarray) -> None:
    for box, pixels in strokes:
        _area(mask, box)[:] |= pixels


def _erase_small_grids(mask: np.ndarray, em: float) -> None:
    """Such a grid is a character of a title, or a logo."""
    for outline in outlines(mask):
        x, y, width, height = cv2.boundingRect(outline)
        if width < SMALLEST_GRID * em and em < height < 5 * em:
            mask[y : y + height, x : x + width] = 0


def _strokes(ink: np.ndarray, em: float) -> list[InkStroke]:
    """Thin level strokes longer than a character, mended where the scan broke them."""

    def bar(length: float) -> np.ndarray:
        return np.ones((1, int(length * em) | 1), np.uint8)

    strokes = cv2.morphologyEx(cv2.dilate(ink, np.ones((2, 1), np.uint8)), cv2.MORPH_OPEN, bar(1.3))
    strokes = cv2.morphologyEx(strokes, cv2.MORPH_CLOSE, bar(0.5))
    found = []
    for outline in outlines(strokes):
        x, y, width, height = cv2.boundingRect(outline)
        pixels = strokes[y : y + height, x : x + width]
        if pixels.sum() / width < 0.4 * em and height < 0.4 * em + width / 50:
            found.append(((x, y, x + width, y + height), pixels))
    return found


def _flip(boxes: list[Pixels]) -> list[Pixels]:
    return [(top, left, bottom, right) for left, top, right, bottom in boxes]


def _mend(level: list[Pixels], upright: list[Pixels], cores: np.ndarray, mask: np.ndarray, em: float) -> list[Pixels]:
    """A table's rule ends on another. Carry faded ends on to the next, unless text is in the way."""
    mended: list[Pixels] = []
    for left, top, right, bottom in sorted(level):
        y = (top + bottom) // 2
        stops = [(x0 + x1) // 2 for x0, y0, x1, y1 in upright if y0 - em / 2 < y < y1 + em / 2]
        start = max((x for x in stops if x < left + em / 2), default=left)
        end = min((x for x in stops if x > right - em / 2), default=right)
        if not cores[y, start:left].any():
            mask[y - 2 : y + 3, start:left] = 1
            left = min(start, left)
        if not cores[y, right:end].any():
            mask[y - 2 : y + 3, right:end] = 1
            right = max(end, right)
        same = next((box for box in mended if box[2] + em / 2 > left and abs((box[1] + box[3]) / 2 - y) < em / 4), None)
        if same:
            mended.remove(same)
            left, top, right, bottom = same[0], min(top, same[1]), max(right, same[2]), max(bottom, same[3])
        mended.append((left, top, right, bottom))
    return mended


def _joins(upright: np.ndarray, box: Pixels, reach: int) -> bool:
    left, top, right, bottom = box
    return all(_area(upright, (x, top, x, bottom), reach).any() for x in (left, right))


def _area(picture: np.ndarray, box: Pixels, margin: int = 0) -> np.ndarray:
    left, top, right, bottom = box
    return picture[max(top - margin, 0) : bottom + margin, max(left - margin, 0) : right + margin]
