"""Where a query's words stand in the original text, and the text with them marked."""

import re
from collections.abc import Iterable

from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from audits.text import tokens
from audits.text.characters import CHINESE
from audits.text.folding import Span, fold, spans_in_original
from audits.text.highlighting import highlight

# Of a snippet, in Chinese characters. Twice as many characters are shown of other scripts.
LEAD_IN = 24
LENGTH = 110


def with_marks(text: str, spans: Iterable[Span]) -> SafeString:
    """The text as HTML, with these stretches in <mark>."""
    pieces = (
        format_html("<mark>{}</mark>", piece.text) if piece.is_highlighted else piece.text
        for piece in highlight(text, spans)
    )
    return format_html_join("", "{}", ([piece] for piece in pieces))


class Highlighter:
    def __init__(self, wordings: list[str], *, open_end: bool = False) -> None:
        """The wordings are folded. With `open_end`, a Latin word need only start with one of them."""
        chinese = sorted((wording for wording in wordings if CHINESE.search(wording)), key=len, reverse=True)
        latin = " ".join(wording for wording in wordings if wording not in chinese)
        self.chinese = re.compile("|".join(map(_pattern_for, chinese))) if chinese else None
        self.stems = tuple(word.text for word in tokens.located_stems(latin))
        longer_forms = (tokens.beginning_of_longer_forms(stem) for stem in self.stems)
        self.beginnings = self.stems if open_end else tuple(filter(None, longer_forms))

    def spans(self, original: str) -> list[Span]:
        folded = fold(original)
        found = []
        if self.chinese:
            found += [match.span() for match in self.chinese.finditer(folded)]
        if self.stems:
            found += [(word.start, word.end) for word in tokens.located_stems(folded) if self._is_wanted(word.text)]
        return sorted(spans_in_original(original, found))

    def _is_wanted(self, stem: str) -> bool:
        return stem in self.stems or stem.startswith(self.beginnings)

    def marked(self, original: str) -> SafeString:
        return with_marks(original, self.spans(original))

    def snippet(self, original: str) -> str:
        """A few lines of plain text from just before the first match."""
        is_chinese = bool(CHINESE.search(original))
        lead_in, length = (LEAD_IN, LENGTH) if is_chinese else (2 * LEAD_IN, 2 * LENGTH)
        spans = self.spans(original)
        match_start, match_end = spans[0] if spans else (0, 0)
        start = max(0, min(match_start - lead_in, len(original) - length))
        if start and not is_chinese:
            space = original.find(" ", start, match_start)
            if space != -1:
                start = space + 1  # not in the middle of a word
        end = max(start + length, match_end)
        before = "…" if start > 0 else ""
        after = "…" if end < len(original) else ""
        return before + original[start:end].replace("\n", " ") + after


def _pattern_for(chinese: str) -> str:
    """Allows spaces between any two characters, and any punctuation where the wording has some."""
    return r"[\W_]+".join(r"\s*".join(run) for run in tokens.runs(chinese))
