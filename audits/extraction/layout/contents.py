"""Tables of contents, which look like the headings they list."""

import re
from collections.abc import Iterator

from ..text import squeezed
from .lines import Line, Role

TITLE = re.compile(
    r"目[次录錄]|(?:tableof)?contents?|[íi]ndice|contenidos?|tabladecontenidos?|sommaire|tabledesmatières"
    r"|sum[áa]rio|inhalt(?:sverzeichnis)?|sommario|inhoud",
    re.IGNORECASE,
)
PAGE_COLUMN = re.compile(r"(?:page|p[áa]gina|seite|页[码次]?)$", re.IGNORECASE)
PAGE = r"[(（]?(?:\d{1,4}|[ivxIVX]{1,5}|[Ⅰ-ⅿ]{1,2})[)）]?"
LEADER = re.compile(rf"(?:([^\w\s])\1{{3}}|…{{2}}|[.…·⋯]{{3}}|_{{4}})\W{{0,3}}{PAGE}$|[.·]{{10}}$|…{{4}}$")
PAGE_AT_END = re.compile(rf"[\s.…·]{PAGE}$")
PROSE = re.compile(r"。|[a-z]{3}\. [A-Z]")
LONGEST_BREAK = 4  # lines between two entries: a long title wraps


def find_contents(lines: list[Line]) -> set[Line]:
    lines = [line for line in lines if line.role is not Role.FOOTNOTE]
    keys = [_key(line) for line in lines]
    last_seen = {key: index for index, key in enumerate(keys)}
    leaders = [bool(LEADER.search(squeezed(line.text)[-40:])) for line in lines]
    found: set[Line] = set()
    passed = -1  # the end of the last run of dotted lines, such as a form's
    for index, line in enumerate(lines):
        if line in found or index <= passed:
            continue
        if TITLE.fullmatch(PAGE_COLUMN.sub("", squeezed(line.text))):
            entries = list(_listed(lines, index + 1, keys, last_seen, leaders))
            if len(entries) > 1:
                found.update(lines[index : entries[-1] + 1])
        elif leaders[index]:
            entries = list(_led(lines, index, leaders))
            passed = entries[-1]
            if sum(lines[entry].text[-1].isalnum() or lines[entry].text[-1] in ")）" for entry in entries) > 2:
                found.update(lines[index : entries[-1] + 1])
    return found


def _key(line: Line) -> str:
    return "".join(filter(str.isalpha, PAGE_AT_END.sub("", line.text)[:40]))[:14].casefold()


def _led(lines: list[Line], start: int, leaders: list[bool]) -> Iterator[int]:
    """A run of entries with dot leaders, under no title."""
    last = start
    for index in range(start, len(lines)):
        if index - last > LONGEST_BREAK or (PROSE.search(lines[index].text) and not leaders[index]):
            return
        if leaders[index]:
            yield (last := index)


def _listed(
    lines: list[Line], start: int, keys: list[str], last_seen: dict[str, int], leaders: list[bool]
) -> Iterator[int]:
    """The entries under a contents title: lines that end in a page number or, if none does, that come again later."""

    def paged(index: int) -> bool:
        line = lines[index]
        return leaders[index] or (PAGE_AT_END.search(line.text) is not None and "\t" in line.text[-8:])

    has_pages = sum(map(paged, range(start, min(start + 8, len(lines))))) > 2
    first: set[str] = set()
    last = start - 1
    for index in range(start, len(lines)):
        line, key = lines[index], keys[index]
        if paged(index):
            yield (last := index)
        elif index - last > LONGEST_BREAK + has_pages or PROSE.search(line.text) or squeezed(line.text) in first:
            return
        elif not has_pages and (last_seen[key] > index or line.text[0].isdigit()) and len(line.text) < 100:
            if first and line.page > lines[last].page and (line.centred or line.size > 1.15 * lines[last].size):
                return  # the title page that follows
            if not first:
                first.add(squeezed(line.text))
            yield (last := index)
