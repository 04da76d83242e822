"""Where a query's words stand in the original text."""

import re

from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe

from audits.text import tokens as text

Span = tuple[int, int]
LEAD_IN = 24
CHINESE_LENGTH = 110  # twice as many characters are shown of other scripts


class Highlighter:
    def __init__(self, wordings: list[str], *, open_end: bool = False) -> None:
        chinese = sorted((each for each in wordings if text.CHINESE.search(each)), key=len, reverse=True)
        patterns = [r"[\W_]+".join(r"\s*".join(run) for run in text.runs(each)) for each in chinese]
        self.chinese = re.compile("|".join(patterns)) if patterns else None
        self.stems = tuple(
            text.stem(word) for each in wordings if each not in chinese for word in text.WORD.findall(each)
        )
        self.open_end = open_end

    def spans(self, original: str) -> list[Span]:
        folded = text.fold(original)
        found = [match.span() for match in self.chinese.finditer(folded)] if self.chinese else []
        if self.stems:
            found += [match.span() for match in text.WORD.finditer(folded) if self._is_wanted(text.stem(match[0]))]
        if found and len(folded) != len(original):
            origins = [place for place, char in enumerate(original) for _ in text.fold(char)]
            found = [(origins[start], origins[end - 1] + 1) for start, end in found]
        return sorted(found)

    def _is_wanted(self, stem: str) -> bool:
        return stem.startswith(self.stems) if self.open_end else stem in self.stems

    def marked(self, original: str) -> SafeString:
        """The text as HTML, its matches in <mark>."""
        html, done = [], 0
        for start, end in self.spans(original):
            if start >= done:
                html += [escape(original[done:start]), "<mark>", escape(original[start:end]), "</mark>"]
                done = end
        return mark_safe("".join([*html, escape(original[done:])]))

    def snippet(self, original: str) -> str:
        """A few lines of plain text from just before the first match."""
        scale = 1 if text.CHINESE.search(original) else 2
        first, first_end = next(iter(self.spans(original)), (0, 0))
        start = max(0, min(first - LEAD_IN * scale, len(original) - CHINESE_LENGTH * scale))
        if start and scale > 1:
            start = original.find(" ", start, first) + 1 or start
        end = max(start + CHINESE_LENGTH * scale, first_end)
        return "…" * (start > 0) + original[start:end].replace("\n", " ") + "…" * (end < len(original))
