"""Which documents, and which of their passages, answer a clause.

Each piece of evidence is a cosine between weighted terms. A procedure devoted to the clause shows in its title,
its purpose and its whole text; a manual, or a procedure on something else, shows in one passage.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from audits.gaps.matching.needs import Need, Vector, damped
from audits.gaps.matching.passages import Part, Passage, passages, subject_of, text_of
from audits.gaps.matching.terms import SUBJECT, is_chinese, terms
from audits.text.tokens import CHINESE

TITLE, PURPOSE, WHOLE, PASSAGE = 0.3, 0.1, 0.25, 0.35
HEADING = 0.35  # a passage's headings, against its text
SUBJECT_WEIGHT = 1.5  # a word of the thesaurus stands against the several pairs that spell it
SHORT = 70  # terms: a passage with fewer is not the better for being short
FITS = 0.07  # a lower score is chance
NEAR_BEST = 0.4
MOST = 5
SHOWN_TERMS = 24


@dataclass(frozen=True)
class Candidate:
    document: int  # its place in the library
    passage: Passage
    score: float
    shared: list[str]


class Space:
    """Vectors, inverted: for each term, the rows that have it."""

    def __init__(self, rows: Sequence[Vector], rarity: Vector, floor: int = 0) -> None:
        self.size = len(rows)
        postings: dict[str, tuple[list[int], list[float]]] = defaultdict(lambda: ([], []))
        for place, row in enumerate(rows):
            weights = [weight * rarity[term] for term, weight in row.items()]
            length = math.hypot(*weights) * math.sqrt(max(1, floor / max(len(row), 1)))
            for term, weight in zip(row, weights, strict=True):
                places, values = postings[term]
                places.append(place)
                values.append(weight / length)
        self.postings = {term: (np.array(places), np.array(values)) for term, (places, values) in postings.items()}

    def cosines(self, query: Vector) -> np.ndarray:
        found = np.zeros(self.size)
        for term in query.keys() & self.postings.keys():
            places, values = self.postings[term]
            found[places] += values * query[term]
        return found


class Library:
    def __init__(self, documents: Sequence[tuple[str, Sequence[Part]]]) -> None:
        """Each document is its title and its sections."""
        shelves = [passages(parts) for _title, parts in documents]
        self.passages = [passage for shelf in shelves for passage in shelf]
        self.starts = np.cumsum([0, *map(len, shelves)])
        texts = [text_of(parts, shelf) for (_title, parts), shelf in zip(documents, shelves, strict=True)]
        self.chinese = np.array([is_chinese(text[:5000]) for text in texts], dtype=bool)
        titles = [damped(terms(subject_of(title))) for title, _parts in documents]
        purposes = [damped(terms("\n".join(each.text for each in shelf if each.is_opening))) for shelf in shelves]
        wholes = [damped(terms(text)) for text in texts]
        headings = [damped(terms(each.headings)) for each in self.passages]
        self.bodies = [damped(terms(f"{each.headings}\n{each.text}")) for each in self.passages]

        # Rarity among passages holds for a single manual too; rarity among documents discounts a firm's boilerplate.
        in_passages = Counter(term for body in self.bodies for term in body)
        in_documents = Counter(term for whole in wholes for term in whole)
        known = {term for rows in (titles, purposes, wholes, headings, self.bodies) for row in rows for term in row}
        self.unknown = self._rarity("", 1, 1)
        self.rarity = {term: self._rarity(term, in_passages[term], in_documents[term]) for term in known}
        self.titles, self.wholes, self.headings = (Space(rows, self.rarity) for rows in (titles, wholes, headings))
        self.purposes, self.texts = (Space(rows, self.rarity, SHORT) for rows in (purposes, self.bodies))

    def _rarity(self, term: str, passages: int, documents: int) -> float:
        rarity = math.log(1 + len(self.passages) / (passages + 1)) + math.log(1 + len(self.chinese) / (documents + 1))
        return rarity * (SUBJECT_WEIGHT if term.startswith(SUBJECT) else 1)

    def _query(self, vector: Vector, chinese: bool) -> Vector:
        """In one language, with the subjects that both share. What no document has still counts against them all."""
        weights = {
            term: weight * self.rarity.get(term, self.unknown)
            for term, weight in vector.items()
            if term.startswith(SUBJECT) or bool(CHINESE.match(term)) == chinese
        }
        length = math.hypot(*weights.values())
        return {term: weight / length for term, weight in weights.items()}

    def candidates(self, need: Need) -> list[Candidate]:
        """The documents that fit, best first, each with its best passage."""
        found = [each for chinese in set(self.chinese.tolist()) if self.passages for each in self._best(need, chinese)]
        found.sort(key=lambda each: (-each.score, each.document))
        return [each for each in found[:MOST] if each.score >= NEAR_BEST * found[0].score]

    def _best(self, need: Need, chinese: bool) -> list[Candidate]:
        subject, wording = self._query(need.subject, chinese), self._query(need.wording, chinese)
        subject = subject or wording
        local = HEADING * self.headings.cosines(subject) + (1 - HEADING) * self.texts.cosines(wording)
        filled = np.diff(self.starts) > 0
        best = np.zeros(len(filled))
        best[filled] = np.maximum.reduceat(local, self.starts[:-1][filled])
        scores = (
            TITLE * (0.7 * self.titles.cosines(subject) + 0.3 * self.titles.cosines(wording))
            + PURPOSE * self.purposes.cosines(wording)
            + WHOLE * self.wholes.cosines(wording)
            + PASSAGE * best
        ) * (filled & (self.chinese == chinese))
        found = []
        for document in np.argsort(-scores, kind="stable")[:MOST].tolist():
            if scores[document] >= FITS:
                start, end = self.starts[document : document + 2]
                place = start + int(local[start:end].argmax())
                shared = sorted(wording.keys() & self.bodies[place].keys(), key=lambda term: (-wording[term], term))
                score = round(float(scores[document]), 3)
                found.append(Candidate(document, self.passages[place], score, shared[:SHOWN_TERMS]))
        return found
