"""What each clause is about, as weighted terms."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from audits.gaps.matching.terms import terms
from audits.standards.models import Clause, Question, Standard, is_untelling
from audits.standards.requirements import NOTE
from audits.text.tokens import fold

Vector = dict[str, float]
ANCESTOR = 0.4  # of the title below it
CHILD = 0.5
KEYWORDS = 0.6
ASIDE = 0.3  # notes and audit questions, against the requirement's own text


@dataclass(frozen=True)
class Need:
    subject: Vector  # from titles and keywords
    wording: Vector  # from all its text


def needs_of(standard: Standard, clauses: Sequence[Clause]) -> list[Need]:
    """One for each of all the standard's clauses, given in order. A parent stands for its subtree."""
    asked: dict[int, list[str]] = defaultdict(list)
    for pk, *texts in Question.objects.filter(clauses__standard=standard).values_list(
        "clauses", "text_zh", "text_en", "evidence_zh", "evidence_en"
    ):
        asked[pk] += texts
    outline = standard.shipped.clauses if standard.shipped else {}
    inherited: dict[int | None, Vector] = {}
    titles, subjects, wordings = {}, {}, {}
    for clause in clauses:
        pk, entry = clause.pk, outline.get(clause.number)
        names = [clause.title, *clause.translations.values()]
        titles[pk] = _present([name for name in names if not is_untelling(fold(name))])
        above = inherited.get(clause.parent_id, {})
        inherited[pk] = _sum((titles[pk], 1), (above, ANCESTOR if titles[pk] else 1))
        subjects[pk] = _sum((titles[pk], 1), (_present(entry.keywords if entry else []), KEYWORDS))
        lines = clause.body.splitlines()
        asides = [*filter(NOTE.match, lines), *asked[pk]]
        wordings[pk] = _sum((_counted([line for line in lines if not NOTE.match(line)]), 1), (_counted(asides), ASIDE))

    # A term that runs through the whole standard, such as its own subject, tells no clause from another.
    rarity = _rarity([subjects[pk].keys() | wordings[pk].keys() for pk in titles])
    # The clauses that only refer to a subject do not make it commonplace in the clause that is named after it.
    in_titles = {term: math.sqrt(rare * rarity[term]) for term, rare in _rarity(list(subjects.values())).items()}

    for clause in reversed(clauses):
        if clause.parent_id in titles:
            _raise_to(subjects[clause.parent_id], subjects[clause.pk], CHILD)
            _raise_to(wordings[clause.parent_id], wordings[clause.pk], 1)
    needs = []
    for pk in titles:
        _raise_to(subjects[pk], inherited[pk], 1)
        subject = {term: weight * in_titles[term] for term, weight in subjects[pk].items()}
        wording = {term: weight * rarity[term] for term, weight in wordings[pk].items()}
        needs.append(Need(subject, _sum((wording, 1), (subject, 2))))
    return needs


def _rarity(clauses: Sequence[Iterable[str]]) -> Vector:
    spread = Counter(term for clause in clauses for term in clause)
    return {term: math.log(1 + len(clauses) / count) / math.log(1 + len(clauses)) for term, count in spread.items()}


def _present(texts: Sequence[str]) -> Vector:
    return dict.fromkeys(terms("\n".join(texts)), 1.0)


def _counted(texts: Sequence[str]) -> Vector:
    return damped(terms("\n".join(texts)))


def damped(counts: Mapping[str, int]) -> Vector:
    return {term: 1 + math.log(count) for term, count in counts.items()}


def _sum(*parts: tuple[Vector, float]) -> Vector:
    total: Vector = {}
    for vector, factor in parts:
        for term, weight in vector.items():
            total[term] = total.get(term, 0) + weight * factor
    return total


def _raise_to(vector: Vector, other: Vector, factor: float) -> None:
    for term, weight in other.items():
        vector[term] = max(vector.get(term, 0), weight * factor)
