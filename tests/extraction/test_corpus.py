"""Real standards, where they are at hand: see docs/extraction.md."""

import csv
import os
from pathlib import Path

import pymupdf
import pytest

from audits.extraction import Reason
from audits.extraction.pipeline import load, structure
from audits.extraction.read import read_page

from .accounting import characters, returned

CORPUS = Path(os.environ.get("EMS_CORPUS", Path(__file__).parents[3] / "shared" / "corpus"))
FOLDERS = [CORPUS / "pdf", *map(Path, filter(None, [os.environ.get("EMS_CORPUS_PDFS")]))]
PDFS = {path.stem: path for folder in FOLDERS for path in folder.glob("*.pdf")}
LABELLED = sorted(path.stem for path in CORPUS.glob("truth/*.tsv") if path.stem in PDFS)

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module", params=LABELLED)
def document(request):
    """Its name, the characters that reading and recovery gave, and its extraction."""
    pages, sizes = load(PDFS[request.param], lambda done, total: None)
    read = characters(part.text for page in pages for part in (*page.spans, *page.hidden, *page.discards))
    return request.param, read, structure(pages, sizes)


def test_every_character_lands_exactly_once(document):
    _, read, extraction = document
    assert returned(extraction) == read
    kept = characters(text for clause in extraction.clauses for text in (clause.title, clause.body))
    assert characters(d.text for d in extraction.discards if d.reason is Reason.CONTENTS).total() < kept.total() / 10


def test_reading_loses_no_character_of_the_text_layer(document):
    with pymupdf.open(PDFS[document[0]]) as pdf:
        for source in pdf:
            page = read_page(source)
            plain = source.get_text(flags=pymupdf.TEXT_MEDIABOX_CLIP)
            assert characters(part.text for part in (*page.spans, *page.hidden, *page.discards)) == characters([plain])


def test_the_labelled_clauses_are_found_and_no_others(document):
    name, _, extraction = document
    with (CORPUS / "truth" / f"{name}.tsv").open(encoding="utf-8", newline="") as file:
        rows = [
            (row["number"], int(row["page"])) for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        ]
    found = [(clause.number, clause.page) for clause in extraction.clauses if clause.number]
    assert [(number, page) for number, page in found if (f"?{number}", page) not in rows] == [
        (number, page) for number, page in rows if not number.startswith("?")
    ]
