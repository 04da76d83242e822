"""Where the detector model sees lines of text. It marks the "core" of each: a band along the line's middle."""

import cv2
import numpy as np

from .engine import OcrEngine
from .picture import PALE, WHITE, without_pale

DETECTOR_PIXELS = 640_000  # for a whole page
PALEST_PRINT = 200
FADED = PALE - 30


def find_cores(grey: np.ndarray, engine: OcrEngine) -> np.ndarray:
    """1 along the middle of each line of text."""
    scale = min(1, (DETECTOR_PIXELS / grey.size) ** 0.5)
    grey = without_pale(grey, PALEST_PRINT)
    area = _printed_area(grey)
    printed, cores = grey[area], np.zeros_like(grey)
    size = [max(1, round(side * scale / 32)) * 32 for side in printed.shape[::-1]]
    odds = engine.detect(cv2.resize(printed, size, interpolation=cv2.INTER_AREA))
    cores[area] = cv2.resize((odds * 255).astype(np.uint8), printed.shape[::-1]) > 90
    return cores


def _printed_area(grey: np.ndarray) -> tuple[slice, slice]:
    """Without blank margins, which cost the detector as much as text does."""
    step, margin = 8, 8
    blocks = cv2.resize(grey, None, fx=1 / step, fy=1 / step, interpolation=cv2.INTER_AREA)
    x, y, width, height = cv2.boundingRect((blocks < 230).view(np.uint8))
    return np.s_[
        max(y - margin, 0) * step : (y + height + margin) * step,
        max(x - margin, 0) * step : (x + width + margin) * step,
    ]


def lies_on_its_side(cores: np.ndarray) -> bool:
    sizes = np.array([cv2.boundingRect(outline)[2:] for outline in outlines(cores)]).reshape(-1, 2)
    widths, heights = sizes.T
    return heights[heights > 3 * widths].sum() > widths[widths > 3 * heights].sum()


def outlines(mask: np.ndarray) -> list[np.ndarray]:
    return list(cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0])


def with_faded_lines_darkened(grey: np.ndarray, cores: np.ndarray) -> np.ndarray:
    """A pale line is print if it starts where dark ones do. Otherwise it is a stamp."""
    lines = [box for box in map(cv2.boundingRect, outlines(cores)) if box[2] > 5 * box[3]]
    darkest = [float(np.percentile(grey[y : y + height, x : x + width], 2)) for x, y, width, height in lines]
    starts = [box[0] for box, level in zip(lines, darkest, strict=True) if level <= FADED]
    grey = grey.copy()
    for (x, y, width, height), level in zip(lines, darkest, strict=True):
        if level > FADED and (len(starts) < len(lines) / 2 or min(abs(x - start) for start in starts) < height):
            area = np.s_[max(y - height // 2, 0) : y + height + height // 2, max(x - height, 0) : x + width + height]
            grey[area] = WHITE - cv2.convertScaleAbs(WHITE - grey[area], alpha=WHITE / max(WHITE - level, 50))
    return grey


def usual_height(ink: np.ndarray, cores: np.ndarray) -> float:
    heights, weights = [], []
    for outline in outlines(cores):
        x, y, width, height = cv2.boundingRect(outline)
        if width > 1.5 * height:
            top = max(y - height, 0)
            blank = np.flatnonzero(~ink[top : y + 2 * height, x + height // 2 : x + 4 * height].any(axis=1)) + top
            above, below = blank[blank < y + height / 2], blank[blank > y + height / 2]
            heights.append(below[0] - above[-1] - 1 if above.size and below.size else 1.5 * height)
            weights.append(width)
    return max(8, float(np.median(np.repeat(heights, weights)))) if heights else max(ink.shape) / 80
