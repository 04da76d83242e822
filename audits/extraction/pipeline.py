"""From a PDF to its clauses."""

import re
from collections.abc import Callable
from pathlib import Path

from .document import damage_named, open_pdf
from .errors import Cause, ExtractionError
from .read import read_page
from .result import Clause, Extraction, Kind


def run(path: Path, progress: Callable[[int, int], None], stages: Path | None) -> Extraction:
    with open_pdf(path) as document:
        pages, sizes = [], []
        for index in range(document.page_count):
            with damage_named():
                source = document[index]
                pages.append(read_page(source))
                sizes.append((source.rect.width, source.rect.height))
            progress(index + 1, document.page_count)
    clauses = [Clause("", "", "", 1, kind=Kind.MATTER)]
    seen: dict[str, int] = {}
    for page in pages:
        rows: dict[int, str] = {}
        for span in page.spans:
            rows[round(span.baseline)] = rows.get(round(span.baseline), "") + span.text + " "
        for text in rows.values():
            if match := re.fullmatch(r"(\d{1,2}(?:\.\d+)*)\s+([^.]+)", text.strip()):
                parent = seen.get(match[1].rpartition(".")[0])
                seen[match[1]] = len(clauses)
                above = clauses[parent] if parent else None
                level = above.level + 1 if above else 1
                clauses.append(Clause(match[1], match[2], "", page.number, above and above.number, level, parent))
            else:
                clauses[-1].body += text.strip() + "\n"
    if not any(page.spans for page in pages):
        raise ExtractionError(Cause.NO_TEXT)
    return Extraction(clauses, len(pages), sizes, "", "", "", [], [], [])
