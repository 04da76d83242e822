"""Pairing clauses, the likeliest pair first. Each pair made is evidence for those around it."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache
from itertools import product

from audits.editions.alignment.prepared import LARGEST_FAMILY, PreparedEdition, Unit
from audits.text.likeness import TermWeights, WeighedTerms

ENOUGH = 0.42  # likeness and surroundings together
TITLE = 0.35  # a title's share of the likeness, where it helps
GENERIC_TITLE = 0.3  # what is left of that when the title is a generic one and the parents differ
LIKE_TITLES = 0.5  # from this likeness, two titles name one subject
FAINT = 0.28  # enough for two leftovers that are much more like each other than like anything else
MARGIN = 1.3  # how much more
NEIGHBOUR = 0.07  # for each of: the clauses before, the clauses after, and the parents being paired
SUBCLAUSES = 0.6  # for all subclauses being paired with each other
BARE_HEADING = 0.6  # against a text, which may have a better counterpart
OTHER_KIND = 0.6  # a definition or a piece of guidance seldom becomes a requirement


class Pairing:
    def __init__(self, old: PreparedEdition, new: PreparedEdition, weights: TermWeights) -> None:
        self.old, self.new, self.weights = old, new, weights
        self.pairs: list[tuple[Unit, Unit]] = []
        self.partners: dict[int, Unit] = {}  # of old clauses
        self.taken: set[int] = set()  # new clauses
        self.shared_children: Counter[tuple[int, int]] = Counter()  # by old and new parent
        # A heap of: the score negated, whether the numbers differ, how far apart they are, and the two units.
        self.queue: list[tuple[float, bool, int, Unit, Unit]] = []
        self.likeness = cache(self._likeness)

    def consider(self, old: int, new: int) -> None:
        """Queue the two clauses. Also queue each against the other's family, if that family has its title."""
        self._enqueue((old,), (new,))
        if self.old.is_undivided(old) and self.old.titles[old].terms:
            for head in (new, self.new.clauses[new].parent):
                if head is not None and self.have_like_titles(old, head):
                    self._enqueue((old,), self.new.family(head))
        if self.new.is_undivided(new) and self.new.titles[new].terms:
            for head in (old, self.old.clauses[old].parent):
                if head is not None and self.have_like_titles(head, new):
                    self._enqueue(self.old.family(head), (new,))

    def have_like_titles(self, old: int, new: int) -> bool:
        return self.weights.likeness(self.old.titles[old], self.new.titles[new]) >= LIKE_TITLES

    def is_faint(self, old: int, new: int) -> bool:
        """Neither the texts nor the titles would have paired them unaided."""
        text, title = self.likeness((old,), (new,))
        return text is not None and text < ENOUGH and title < LIKE_TITLES

    def settle(self) -> None:
        """Make the queued pairs, the best first."""
        while self.queue:
            *_, old, new = heapq.heappop(self.queue)
            if self._are_free(old, new):
                self.pair(old, new)
                self.consider_neighbours(old, new)

    def guesses(self, candidates: Iterable[tuple[int, int]]) -> list[tuple[int, int]]:
        """The candidates that are faintly alike and have no rival on either side."""
        scores = {(old, new): self.likeness((old,), (new,))[0] or 0 for old, new in candidates}
        scores_of_old: dict[int, list[float]] = defaultdict(list)
        scores_of_new: dict[int, list[float]] = defaultdict(list)
        for (old, new), score in scores.items():
            scores_of_old[old].append(score)
            scores_of_new[new].append(score)
        found = []
        for (old, new), score in scores.items():
            if score < FAINT or self.old.clauses[old].kind != self.new.clauses[new].kind:
                continue
            rival = max(_second_highest(scores_of_old[old]), _second_highest(scores_of_new[new]))
            if score >= MARGIN * rival:
                found.append((old, new))
        return sorted(found)

    def pair(self, old: Unit, new: Unit) -> None:
        self.pairs.append((old, new))
        self.partners |= dict.fromkeys(old, new)
        self.taken.update(new)

    def consider_neighbours(self, old: Unit, new: Unit) -> None:
        around = [(old[0] - 1, new[0] - 1), (old[-1] + 1, new[-1] + 1)]
        old_parent, new_parent = self.old.clauses[old[0]].parent, self.new.clauses[new[0]].parent
        if old_parent is not None and new_parent is not None:
            self.shared_children[old_parent, new_parent] += 1
            around.append((old_parent, new_parent))
        old_children, new_children = self.old.children[old[0]], self.new.children[new[0]]
        if max(len(old_children), len(new_children)) <= LARGEST_FAMILY:
            around += product(old_children, new_children)
        for first, second in around:
            inside = 0 <= first < len(self.old.clauses) and 0 <= second < len(self.new.clauses)
            if inside and self._are_free((first,), (second,)):
                self.consider(first, second)

    def _are_free(self, old: Unit, new: Unit) -> bool:
        return self.partners.keys().isdisjoint(old) and self.taken.isdisjoint(new)

    def _are_paired(self, old: int | None, new: int | None) -> bool:
        return old is not None and new in self.partners.get(old, ())

    def _enqueue(self, old: Unit, new: Unit) -> None:
        if not (old and new and self._are_free(old, new)):
            return
        score = self._score_of_words(old, new) + self._score_of_surroundings(old, new)
        if score < ENOUGH:
            return
        if self.old.is_repeated(old[0]) or self.new.is_repeated(new[0]):
            score /= 2  # a wording that occurs twice waits until its surroundings tell which is which
        numbers_differ = self.old.clauses[old[0]].number != self.new.clauses[new[0]].number
        heapq.heappush(self.queue, (-score, numbers_differ, abs(old[0] - new[0]), old, new))

    def _have_paired_parents(self, old: Unit, new: Unit) -> bool:
        return self._are_paired(self.old.clauses[old[0]].parent, self.new.clauses[new[0]].parent)

    def _score_of_words(self, old: Unit, new: Unit) -> float:
        first, second = self.old.clauses[old[0]], self.new.clauses[new[0]]
        parents_paired = self._have_paired_parents(old, new)
        text, title = self.likeness(old, new)
        if not parents_paired and (self.old.has_generic_title(old[0]) or self.new.has_generic_title(new[0])):
            title *= GENERIC_TITLE
        if text is None:
            score = title if parents_paired else title**2
            if first.body or second.body:
                score *= BARE_HEADING
        else:
            score = max(text, (1 - TITLE) * text + TITLE * title)
        if first.kind != second.kind:
            score *= OTHER_KIND
        return score

    def _score_of_surroundings(self, old: Unit, new: Unit) -> float:
        paired_around = [
            self._are_paired(old[0] - 1, new[0] - 1),
            self._are_paired(old[-1] + 1, new[-1] + 1),
            self._have_paired_parents(old, new),
        ]
        score = NEIGHBOUR * paired_around.count(True)
        if shared := self.shared_children[old[0], new[0]]:
            children = len(self.old.children[old[0]]) + len(self.new.children[new[0]])
            score += SUBCLAUSES * 2 * shared / children
        return score

    def _likeness(self, old: Unit, new: Unit) -> tuple[float | None, float]:
        """Of the texts, unless one has none, and of the titles."""
        title = self.weights.likeness(self.old.titles[old[0]], self.new.titles[new[0]])
        if not (self.old.clauses[old[-1]].body and self.new.clauses[new[-1]].body):
            return None, title
        return self.weights.likeness(self._text(self.old, old), self._text(self.new, new)), title

    def _text(self, edition: PreparedEdition, unit: Unit) -> WeighedTerms:
        if len(unit) == 1:
            return edition.texts[unit[0]]
        return self.weights.weigh(frozenset().union(*(edition.texts[index].terms for index in unit)))


def _second_highest(scores: list[float]) -> float:
    return sorted(scores)[-2] if len(scores) > 1 else 0
