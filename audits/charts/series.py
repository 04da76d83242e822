from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

Number = int | float | Decimal

# A colour and a texture, so that series can be told apart on a black-and-white print.
LOOKS = {
    "good": ("#1f7a5c", "solid"),
    "info": ("#2d6aa8", "dots"),
    "warn": ("#9a6408", "lines"),
    "bad": ("#b93429", "stripes"),
    "plain": ("#66736d", "grid"),
    "violet": ("#76509e", "dashes"),
    "open": ("#dde4e0", "solid"),
}
VERDICT_TONES = {
    "conforming": "good",
    "nonconforming": "bad",
    "observation": "warn",
    "partial": "warn",
    "not_applicable": "plain",
}


@dataclass(frozen=True)
class Series:
    """A value for each label of a chart; None is "no data". `tone` is a key of LOOKS, or a verdict."""

    name: str
    values: Sequence[Number | None]
    tone: str = ""
    urls: Sequence[str] = ()


@dataclass(frozen=True)
class Datum:
    value: float | None
    text: str
    hint: str  # what it is, in words: the tooltip, and what a screen reader says
    url: str
    colour: str
    texture: str


def look(series: Series, index: int) -> tuple[str, str]:
    return LOOKS[VERDICT_TONES.get(series.tone, series.tone) or list(LOOKS)[index % len(LOOKS)]]


def shown(value: Number | None) -> str:
    """Every digit that was entered, but none of a float's noise."""
    return "–" if value is None else f"{Decimal(f'{float(value):.12g}'):,f}"
