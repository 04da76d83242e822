"""Pairing clauses, the likeliest pair first. Each pair made is evidence for those around it."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache
from itertools import product

from audits.editions.alignment.edition import LARGEST_FAMILY, Edition, Unit
from audits.editions.alignment.likeness import Scale, Text

ENOUGH = 0.42  # likeness and surroundings together
TITLE = 0.35  # a title's share of the likeness, where it helps
STOCK_TITLE = 0.3  # what is left of that when the title is a stock one and the parents differ
NAMESAKE = 0.5
FAINT = 0.28  # enough for two leftovers that are much more like each other than like anything else
MARGIN = 1.3
NEIGHBOUR = 0.07  # for each of: the clauses before, the clauses after, and the parents being paired
SUBCLAUSES = 0.6  # for all subclauses being paired with each other
BARE_HEADING = 0.6  # against a text, which may have a better heir
OTHER_KIND = 0.6  # a definition or a piece of guidance seldom becomes a requirement


class Pairing:
    def __init__(self, old: Edition, new: Edition, scale: Scale) -> None:
        self.old, self.new, self.scale = old, new, scale
        self.pairs: list[tuple[Unit, Unit]] = []
        self.partners: dict[int, Unit] = {}  # of old clauses
        self.taken: set[int] = set()  # new clauses
        self.shared_children: Counter[tuple[int, int]] = Counter()
        self.queue: list[tuple[float, bool, int, Unit, Unit]] = []
        self.likeness = cache(self._likeness)

    def consider(self, old: int, new: int) -> None:
        """The two clauses, and each against a family of its own title that the other heads or belongs to."""
        self._offer((old,), (new,))
        if self.old.is_whole(old) and self.old.titles[old].terms:
            for head in (new, self.new.passages[new].parent):
                if head is not None and self.are_namesakes(old, head):
                    self._offer((old,), self.new.family(head))
        if self.new.is_whole(new) and self.new.titles[new].terms:
            for head in (old, self.old.passages[old].parent):
                if head is not None and self.are_namesakes(head, new):
                    self._offer(self.old.family(head), (new,))

    def are_namesakes(self, old: int, new: int) -> bool:
        return self.scale.likeness(self.old.titles[old], self.new.titles[new]) >= NAMESAKE

    def is_faint(self, old: int, new: int) -> bool:
        """Neither the texts nor the titles would have paired them unaided."""
        text, title = self.likeness((old,), (new,))
        return text is not None and text < ENOUGH and title < NAMESAKE

    def settle(self) -> None:
        while self.queue:
            *_, old, new = heapq.heappop(self.queue)
            if self._are_free(old, new):
                self.pair(old, new)
                self.look_around(old, new)

    def standouts(self, candidates: Iterable[tuple[int, int]]) -> list[tuple[int, int]]:
        """The candidates that are faintly alike and have no rival on either side."""
        scores = {(old, new): self.likeness((old,), (new,))[0] or 0 for old, new in candidates}
        rivals: dict[tuple[int, int], list[float]] = defaultdict(lambda: [0])
        for pair, score in scores.items():
            for member in enumerate(pair):
                rivals[member].append(score)
        return sorted(
            (old, new)
            for (old, new), score in scores.items()
            if score >= FAINT
            and self.old.passages[old].kind == self.new.passages[new].kind
            and all(score >= MARGIN * sorted(rivals[member])[-2] for member in enumerate((old, new)))
        )

    def pair(self, old: Unit, new: Unit) -> None:
        self.pairs.append((old, new))
        self.partners |= dict.fromkeys(old, new)
        self.taken.update(new)

    def look_around(self, old: Unit, new: Unit) -> None:
        around = [(old[0] - 1, new[0] - 1), (old[-1] + 1, new[-1] + 1)]
        above = self.old.passages[old[0]].parent, self.new.passages[new[0]].parent
        if above[0] is not None and above[1] is not None:
            self.shared_children[above[0], above[1]] += 1
            around.append((above[0], above[1]))
        below = self.old.children[old[0]], self.new.children[new[0]]
        if max(map(len, below)) <= LARGEST_FAMILY:
            around += product(*below)
        for first, second in around:
            inside = 0 <= first < len(self.old.passages) and 0 <= second < len(self.new.passages)
            if inside and self._are_free((first,), (second,)):
                self.consider(first, second)

    def _are_free(self, old: Unit, new: Unit) -> bool:
        return self.partners.keys().isdisjoint(old) and self.taken.isdisjoint(new)

    def _are_paired(self, old: int | None, new: int | None) -> bool:
        return old is not None and new in self.partners.get(old, ())

    def _offer(self, old: Unit, new: Unit) -> None:
        if not (old and new and self._are_free(old, new)):
            return
        first, second = self.old.passages[old[0]], self.new.passages[new[0]]
        siblings = self._are_paired(first.parent, second.parent)
        text, title = self.likeness(old, new)
        if not siblings and (self.old.has_stock_title(old[0]) or self.new.has_stock_title(new[0])):
            title *= STOCK_TITLE
        if text is None:
            score = (title if siblings else title**2) * (BARE_HEADING if first.body or second.body else 1)
        else:
            score = max(text, (1 - TITLE) * text + TITLE * title)
        if first.kind != second.kind:
            score *= OTHER_KIND
        beside = self._are_paired(old[0] - 1, new[0] - 1) + self._are_paired(old[-1] + 1, new[-1] + 1)
        score += NEIGHBOUR * (beside + siblings)
        if shared := self.shared_children[old[0], new[0]]:
            score += SUBCLAUSES * 2 * shared / (len(self.old.children[old[0]]) + len(self.new.children[new[0]]))
        if score >= ENOUGH:
            # A wording that occurs twice waits until its surroundings tell which is which.
            rank = score / 2 if self.old.is_repeated(old[0]) or self.new.is_repeated(new[0]) else score
            heapq.heappush(self.queue, (-rank, first.number != second.number, abs(old[0] - new[0]), old, new))

    def _likeness(self, old: Unit, new: Unit) -> tuple[float | None, float]:
        """Of the texts, unless one has none, and of the titles."""
        title = self.scale.likeness(self.old.titles[old[0]], self.new.titles[new[0]])
        if not (self.old.passages[old[-1]].body and self.new.passages[new[-1]].body):
            return None, title
        return self.scale.likeness(self._text(self.old, old), self._text(self.new, new)), title

    def _text(self, edition: Edition, unit: Unit) -> Text:
        if len(unit) == 1:
            return edition.texts[unit[0]]
        return self.scale.text(frozenset().union(*(edition.texts[place].terms for place in unit)))
