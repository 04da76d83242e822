"""Whether every character of a PDF is found once in what extraction returns."""

import unicodedata
from collections import Counter


def characters(texts):
    """Letters and digits: punctuation changes on purpose, as when a cut word is joined or a row gets its bars."""
    return Counter(filter(str.isalnum, unicodedata.normalize("NFKC", "".join(texts))))


def returned(extraction):
    """A clause's number is counted in the discard that holds it as printed."""
    texts = [text for clause in extraction.clauses for text in (clause.title, clause.body)]
    return characters(texts + [discard.text for discard in extraction.discards])
