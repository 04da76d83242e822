"""Read each doubted glyph in a few of the places where it stands, and let the readings vote."""

from collections import Counter, defaultdict
from collections.abc import Callable
from contextlib import closing
from functools import partial

import numpy as np

from audits.text.characters import CHINESE

from .engine import STRIP_HEIGHT, OcrEngine, strip_width
from .glyphs import EM, Glyph, GlyphShape
from .voting import GlyphReading, Votes, decide

BASELINE = 37
CONTEXT = 3  # glyphs on either side
PASSAGE = 14
SURE = 0.97

ShapeRow = list[tuple[GlyphShape, float]]  # each shape, and the blank before it in font sizes


def decipher(
    fonts: list[list[Glyph]], rows: list[ShapeRow], engine: OcrEngine, progress: Callable[[int, int], None]
) -> dict[Glyph, GlyphReading]:
    """What each glyph really is. `rows` is the text in which they stand."""
    claims = [{glyph.shape: glyph.claim for glyph in glyphs if glyph.shape} for glyphs in fonts]
    votes = _poll(rows, {shape for font in claims for shape in font}, engine, progress)
    deciphered: dict[Glyph, GlyphReading] = {}
    for glyphs, font in zip(fonts, claims, strict=True):
        decided = decide(font, votes)
        deciphered |= {glyph: decided[glyph.shape] if glyph.shape else GlyphReading(" ", 1) for glyph in glyphs}
    return deciphered


def _poll(
    rows: list[ShapeRow], doubted: set[GlyphShape], engine: OcrEngine, progress: Callable[[int, int], None]
) -> dict[GlyphShape, Votes]:
    """For each doubted shape, the odds of the characters that it may be."""
    votes: dict[GlyphShape, Votes] = {shape: Counter() for shape in doubted}
    seen: Counter[GlyphShape] = Counter()
    passages = [(row, start) for row in rows for start in range(0, len(row), PASSAGE)]
    passages.sort(key=lambda passage: -min(len(passage[0]), PASSAGE))
    unsure = doubted
    for readings in (1, 4, 10):
        wanted = {shape: readings - seen[shape] for shape in unsure}
        chosen, passages = _choose(passages, wanted)
        with closing(engine.map(partial(_read, engine=engine), chosen)) as results:
            for row, odds in zip(chosen, results, strict=True):
                for (shape, _), one in zip(row, odds, strict=True):
                    if shape in votes:
                        votes[shape].update(one)
                        seen[shape] += 1
                progress(len(seen), len(doubted))
        unsure = {shape for shape in unsure if not _settled(votes[shape], seen[shape])}
    return {shape: Counter({char: odds / seen[shape] for char, odds in one.items()}) for shape, one in votes.items()}


def _settled(votes: Votes, readings: int) -> bool:
    """One sure reading settles a hanzi. Letters, digits and marks look like each other."""
    if not votes:
        return False
    [(char, odds)] = votes.most_common(1)
    return odds > SURE * readings and (readings > 2 or bool(CHINESE.match(char)))


def _choose(
    passages: list[tuple[ShapeRow, int]], wanted: dict[GlyphShape, int]
) -> tuple[list[ShapeRow], list[tuple[ShapeRow, int]]]:
    """Enough passages to show each shape as often as wanted, and those left for later."""
    chosen, left = [], []
    for row, start in passages:
        hits = [i for i in range(start, min(start + PASSAGE, len(row))) if wanted.get(row[i][0], 0) > 0]
        if not hits:
            left.append((row, start))
            continue
        chosen.append(row[max(hits[0] - CONTEXT, 0) : hits[-1] + CONTEXT + 1])
        for shape in {shape for shape, _ in chosen[-1]} & wanted.keys():
            wanted[shape] -= 1
    return chosen, left


def _read(row: ShapeRow, engine: OcrEngine) -> list[dict[str, float]]:
    """Set the shapes in a clean line, whatever lay over them on the page, and read it."""
    lefts, x = [], 4
    for shape, gap in row:
        x += round(EM * min(max(gap, 0.1), 0.5))
        lefts.append(x)
        x += shape.width
    margin = 2 * EM
    canvas = np.zeros((STRIP_HEIGHT + 2 * margin, strip_width(x + 12)), np.uint8)
    for (shape, _), left in zip(row, lefts, strict=True):
        top = margin + BASELINE + shape.top
        ink = np.frombuffer(shape.pixels, np.uint8).reshape(shape.height, shape.width)
        canvas[top : top + shape.height, left : left + shape.width] = ink
    letters = [letter for letter in engine.recognise(255 - canvas[margin:-margin]) if not letter.text.isspace()]
    slots = [(left, left + shape.width) for (shape, _), left in zip(row, lefts, strict=True)]
    found = defaultdict(list)
    for index, letter in enumerate(letters):
        distances = [max(left - letter.x, letter.x - right) for left, right in slots]
        in_step = len(letters) == len(slots) and distances[index] < EM / 4
        found[index if in_step else distances.index(min(distances))].append(letter)
    odds: list[dict[str, float]] = [{} for _ in row]
    for index, (letter, *more) in found.items():
        if more:  # a ligature, if most readings say so
            odds[index] = {"".join(one.text for one in (letter, *more)): letter.confidence}
        else:
            likely = np.flatnonzero(letter.odds[1:-1] > 0.002) + 1
            odds[index] = {engine.alphabet[code]: float(letter.odds[code] / (1 - letter.odds[0])) for code in likely}
    return odds
