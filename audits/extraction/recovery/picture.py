"""Clean a scanned page and set it straight."""

import cv2
import numpy as np

WHITE = 255
PALE = 150  # anything lighter that touches no print is not text
MOST_SKEW = 15  # degrees
SEAL_SIZE = 0.05  # of the page's width: coloured marks this large both ways are seals, not coloured type


def clean(picture: np.ndarray) -> np.ndarray:
    """Black print on white, without the paper's tint, shadows and seals."""
    grey = _without_seals(picture) if picture.ndim == 3 else picture
    small = cv2.resize(grey, None, fx=1 / 8, fy=1 / 8, interpolation=cv2.INTER_AREA)
    paper = cv2.blur(cv2.morphologyEx(small, cv2.MORPH_CLOSE, np.ones((11, 11), np.uint8)), (3, 3))
    darkness = WHITE - cv2.divide(grey, cv2.resize(np.maximum(paper, 64), grey.shape[::-1]), scale=WHITE)
    sample = darkness[::3, ::3]
    marks = sample[sample > 48]
    if not marks.size:
        return np.full_like(grey, WHITE)
    return _without_flat_grey(WHITE - cv2.convertScaleAbs(darkness, alpha=WHITE / float(np.percentile(marks, 95))))


def _without_flat_grey(grey: np.ndarray) -> np.ndarray:
    """Watermarks and shading are broad and of one grey. Print is grey only along its edges."""
    square = np.ones((4, 4), np.uint8)
    flat = (grey > 80) & (grey < 215) & (cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, square) < 24)
    greys = grey[flat]
    if greys.size < grey.size / 4000:
        return grey
    shade = float(np.median(greys))
    if np.mean(np.abs(greys - shade) < 14) < 0.7:
        return grey
    marked = cv2.dilate((flat & (grey > shade - 14) & (grey < shade + 14)).view(np.uint8), np.ones((21, 21), np.uint8))
    return cv2.copyTo(cv2.convertScaleAbs(grey, alpha=WHITE / (shade - 12)), marked, grey)


def without_pale(grey: np.ndarray, pale: int = PALE) -> np.ndarray:
    """Without watermarks and show-through, to find lines by. Hairlines suffer, so the lines are read with them in."""
    return grey | cv2.erode(cv2.threshold(grey, pale, WHITE, cv2.THRESH_BINARY)[1], np.ones((7, 7), np.uint8))


def ink_of(grey: np.ndarray) -> np.ndarray:
    """1 where a cleaned picture is printed on."""
    return (grey < 175).view(np.uint8)


def _without_seals(colour: np.ndarray) -> np.ndarray:
    """Under a seal, look through a filter of the seal's own colour: it vanishes and black print stays."""
    grey = cv2.cvtColor(colour, cv2.COLOR_RGB2GRAY)
    step = 3
    red, green, blue = cv2.split(colour[::step, ::step])
    coloured = (cv2.max(cv2.max(red, green), blue) - cv2.min(cv2.min(red, green), blue) > 70).view(np.uint8)
    _, labels, stats, _ = cv2.connectedComponentsWithStats(cv2.dilate(coloured, np.ones((2, 2), np.uint8)))
    boxes = stats[:, :4] * step
    for label in np.flatnonzero(boxes[1:, 2:].min(axis=1) > SEAL_SIZE * grey.shape[1]) + 1:
        x, y, width, height = boxes[label]
        area = np.s_[y : y + height, x : x + width]
        if max(width, height) < grey.shape[1] / 2:
            grey[area] = colour[area].max(axis=2)
        elif abs(width - height) < width / 10:  # a publisher's emblem, or a frame with coloured type inside
            own = cv2.dilate((labels == label).view(np.uint8), np.ones((3, 3), np.uint8))
            cv2.copyTo(colour.max(axis=2), cv2.resize(own, grey.shape[::-1]), grey)
    return grey


def skew(grey: np.ndarray) -> float:
    """The anticlockwise turn, in degrees, at which ink lines up best in rows (or columns, on a sideways page)."""
    edge = min(grey.shape) // 30  # the scanner's own dark borders are always straight
    ys, xs = np.nonzero(ink_of(grey[edge:-edge:2, edge:-edge:2]))
    if len(xs) < 100:
        return 0.0
    random = np.random.default_rng(0)
    chosen = random.integers(len(xs), size=20_000)
    x, y = np.array([xs[chosen], ys[chosen]]) + random.random((2, len(chosen)))  # or the pixel grid would favour 0°

    def sharpness(degrees: float, bin_size: float) -> float:
        sin, cos = np.sin(np.radians(degrees)) / bin_size, np.cos(np.radians(degrees)) / bin_size
        profiles = (np.bincount((axis - axis.min()).astype(int)) for axis in (y * cos - x * sin, x * cos + y * sin))
        return max(float(np.square(profile[2:] - profile[:-2]).sum()) for profile in profiles)

    rough = max(np.arange(-MOST_SKEW, MOST_SKEW + 0.1, 0.5), key=lambda degrees: sharpness(degrees, 4))
    return float(max(rough + np.arange(-0.5, 0.51, 0.05), key=lambda degrees: sharpness(degrees, 1.5)))


def turn(grey: np.ndarray, degrees: float) -> tuple[np.ndarray, np.ndarray]:
    """The picture turned anticlockwise about its middle, and the 2×3 matrix from the new pixels to the old."""
    height, width = grey.shape
    size = (height, width) if round(degrees / 90) % 2 else (width, height)
    matrix = cv2.getRotationMatrix2D(((width - 1) / 2, (height - 1) / 2), degrees, 1)
    matrix[:, 2] += (size[0] - width) / 2, (size[1] - height) / 2
    turned = cv2.warpAffine(grey, matrix, size, borderValue=(WHITE,)) if degrees else grey
    return turned, cv2.invertAffineTransform(matrix)
