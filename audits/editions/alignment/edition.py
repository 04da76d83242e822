"""An edition, prepared for comparing with another."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from audits.editions.alignment.likeness import Scale, Text, terms_of
from audits.editions.alignment.passages import Passage

LARGEST_FAMILY = 15

Unit = tuple[int, ...]  # one clause, or a clause and its subclauses


class Edition:
    texts: list[Text]
    titles: list[Text]

    def __init__(self, passages: Sequence[Passage]) -> None:
        self.passages = passages
        self.children: dict[int | None, list[int]] = defaultdict(list)
        for place, passage in enumerate(passages):
            self.children[passage.parent].append(place)
        self.wordings = Counter(passage.wording for passage in passages)
        # Guidance repeats the titles of the requirements, and does not make them ambiguous.
        self.title_counts = Counter((passage.kind, passage.wording[0]) for passage in passages)

    def is_repeated(self, place: int) -> bool:
        return self.wordings[self.passages[place].wording] > 1

    def has_stock_title(self, place: int) -> bool:
        """Like "General", which says nothing without the title above it."""
        passage = self.passages[place]
        return self.title_counts[passage.kind, passage.wording[0]] > 1

    def is_whole(self, place: int) -> bool:
        """It has text and no subclauses, so another edition may have divided it."""
        return bool(self.passages[place].body) and not self.children[place]

    def family(self, place: int) -> Unit:
        """The clause with its subclauses, if they are few enough to have been one clause."""
        if not 0 < len(self.children[place]) <= LARGEST_FAMILY:
            return ()
        members = (place, *self.children[place])
        flat = all(self.is_whole(child) for child in self.children[place])
        return members if flat and sum(bool(self.passages[each].body) for each in members) > 1 else ()


def prepare(old: Sequence[Passage], new: Sequence[Passage]) -> tuple[Edition, Edition, Scale]:
    both = [*old, *new]
    titles = [terms_of(passage.title) for passage in both]
    bodies = {body: terms_of(body) for body in {passage.body or "" for passage in both}}
    terms = [title | bodies[passage.body or ""] for title, passage in zip(titles, both, strict=True)]
    scale = Scale(terms)
    first, second = Edition(old), Edition(new)
    for edition, part in ((first, slice(len(old))), (second, slice(len(old), None))):
        edition.texts, edition.titles = list(map(scale.text, terms[part])), list(map(scale.text, titles[part]))
    return first, second, scale
