"""An edition, prepared for comparing with another."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from audits.editions.alignment.clauses import ClauseText
from audits.text.likeness import TermWeights, WeighedTerms
from audits.text.tokens import terms

LARGEST_FAMILY = 15

Unit = tuple[int, ...]  # one clause, or a clause and its subclauses


class PreparedEdition:
    def __init__(self, clauses: Sequence[ClauseText], titles: list[WeighedTerms], texts: list[WeighedTerms]) -> None:
        """For each clause, the terms of its title, and those of its title and body together."""
        self.clauses, self.titles, self.texts = clauses, titles, texts
        self.children: dict[int | None, list[int]] = defaultdict(list)
        for index, clause in enumerate(clauses):
            self.children[clause.parent].append(index)
        self.wordings = Counter(clause.wording for clause in clauses)
        # Guidance repeats the titles of the requirements, and does not make them ambiguous.
        self.title_counts = Counter((clause.kind, clause.wording[0]) for clause in clauses)

    def is_repeated(self, index: int) -> bool:
        return self.wordings[self.clauses[index].wording] > 1

    def has_generic_title(self, index: int) -> bool:
        """Like "General", which says nothing without the title above it."""
        clause = self.clauses[index]
        return self.title_counts[clause.kind, clause.wording[0]] > 1

    def is_undivided(self, index: int) -> bool:
        """It has text and no subclauses, so another edition may have divided it."""
        return bool(self.clauses[index].body) and not self.children[index]

    def family(self, index: int) -> Unit:
        """The clause with its subclauses, if they are few enough to have been one clause."""
        if not 0 < len(self.children[index]) <= LARGEST_FAMILY:
            return ()
        members = (index, *self.children[index])
        is_flat = all(self.is_undivided(child) for child in self.children[index])
        with_text = [member for member in members if self.clauses[member].body]
        return members if is_flat and len(with_text) > 1 else ()


def prepare(
    old: Sequence[ClauseText], new: Sequence[ClauseText]
) -> tuple[PreparedEdition, PreparedEdition, TermWeights]:
    both = [*old, *new]
    title_terms = [terms(clause.title) for clause in both]
    body_terms = {body: terms(body or "") for body in {clause.body for clause in both}}  # most bodies are in both
    all_terms = [title | body_terms[clause.body] for title, clause in zip(title_terms, both, strict=True)]
    weights = TermWeights(all_terms)
    titles = [weights.weigh(each) for each in title_terms]
    texts = [weights.weigh(each) for each in all_terms]
    count = len(old)
    first = PreparedEdition(old, titles[:count], texts[:count])
    second = PreparedEdition(new, titles[count:], texts[count:])
    return first, second, weights
