"""Find stamps: text that stands at one place on most pages, such as a download site's name."""

from collections import Counter

from ..page import PdfPage, TextSpan

MARGIN = 0.13  # of the page's height, at its top and at its bottom
GRID = 6  # points within which two places are the same

SpanLook = tuple[str, str, int]  # text, font and size
SpanPlace = tuple[SpanLook, int, int]  # with x and y, in steps of GRID


def is_at_edge(y: float, page: PdfPage) -> bool:
    return min(y, page.height - y) < MARGIN * page.height


def find_stamps(pages: list[PdfPage]) -> set[int]:
    """The ids of the spans that are stamps."""
    printed = [page for page in pages if page.spans]
    places = _stamped_places(printed)
    if not places:
        return set()
    long_stamps = {look for look, _, _ in places if len(look[0]) >= 25}  # on a page of another size, it moves
    return {id(span) for page in printed for span in page.spans if _place(span) in places or _look(span) in long_stamps}


def _look(span: TextSpan) -> SpanLook:
    return span.text.strip(), span.font, round(span.size)


def _place(span: TextSpan) -> SpanPlace:
    return _look(span), round(span.x0 / GRID), round(span.baseline / GRID)


def _stamped_places(pages: list[PdfPage]) -> set[SpanPlace]:
    """A stamp has a font and size of its own, or it is long and stands on nearly every page."""
    counts = Counter(place for page in pages for place in {_place(span) for span in page.spans})
    fixed = {place: count for place, count in counts.items() if count >= max(3, len(pages) / 2)}
    all_characters, fixed_characters = _characters_by_type(counts), _characters_by_type(fixed)
    stamped = set()
    for place, count in fixed.items():
        (text, font, size), _, y = place
        has_own_type = fixed_characters[font, size] > 0.8 * all_characters[font, size]
        if is_at_edge(GRID * y, pages[0]):
            is_stamp = has_own_type and len(text) > 5  # a header is known by its whole line, so leave its short words
        else:
            is_stamp = has_own_type or (len(text) >= 8 and count >= max(4, 0.9 * len(pages)))
        if is_stamp:
            stamped.add(place)
    return stamped


def _characters_by_type(counts: dict[SpanPlace, int]) -> Counter[tuple[str, int]]:
    characters: Counter[tuple[str, int]] = Counter()
    for ((text, font, size), _, _), count in counts.items():
        characters[font, size] += count * len(text)
    return characters
