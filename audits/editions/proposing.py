"""The links that the product proposes between two stored standards, and on what grounds."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from audits.editions.alignment.clauses import ClauseText, change_of
from audits.editions.alignment.content import align
from audits.editions.alignment.order import reading_order
from audits.editions.models import Basis
from audits.standards.edition_maps.catalog import MapEntry, map_between
from audits.standards.models import Clause, Standard

FIELDS = ["standard", "parent", "number", "title", "translations", "body", "kind", "page", "position"]


class Edition:
    """A standard's clauses, by id. A footnote is read as the end of its clause."""

    def __init__(self, standard: Standard, only: Iterable[int] | None = None) -> None:
        self.standard = standard
        stored = standard.clauses.only(*FIELDS)
        footnotes = stored.filter(kind=Clause.Kind.MATTER, number="", title="", parent__isnull=False)
        if only is not None:
            stored, footnotes = stored.filter(pk__in=only), footnotes.filter(parent__in=only)
        self.clauses = {clause.pk: clause for clause in stored}
        for pk, parent, body in footnotes.values_list("pk", "parent", "body"):
            self.clauses.pop(pk, None)
            if parent in self.clauses:
                self.clauses[parent].body += "\n" + body

    def body(self, clause: Clause, language: str) -> str | None:
        """None where it is not known: in an outline, in another language, or lacking from the PDF."""
        return clause.body if self.standard.language == language and (clause.body or clause.page) else None

    def title(self, clause: Clause, language: str) -> str:
        return clause.title if self.standard.language == language else clause.translations.get(language, "")

    def passages(self, ids: Sequence[int], language: str) -> list[ClauseText]:
        places: dict[int | None, int] = {pk: place for place, pk in enumerate(ids)}
        return [
            ClauseText(
                each.number,
                self.title(each, language),
                self.body(each, language),
                places.get(each.parent_id),
                each.kind,
            )
            for each in map(self.clauses.__getitem__, ids)
        ]

    def names(self) -> dict[int, str]:
        """Numbers, with their path where they repeat: 第二章/第一节."""
        counts = Counter(clause.number for clause in self.clauses.values())
        seen: Counter[str] = Counter()
        names: dict[int, str] = {}
        for pk, clause in self.clauses.items():
            name = clause.number or clause.label
            if clause.number and counts[name] > 1 and clause.parent_id in names:
                name = f"{names[clause.parent_id]}/{name}"
            seen[name] += 1
            names[pk] = name if seen[name] == 1 else f"{name}#{seen[name]}"
        return names


@dataclass(frozen=True)
class Proposal:
    old: list[int]  # clause ids
    new: list[int]
    basis: str
    same: bool = False

    @property
    def change(self) -> str:
        return change_of(self.old, self.new, self.same)


class Editions:
    def __init__(self, old: Edition, new: Edition) -> None:
        self.old, self.new = old, new
        first, second = old.standard, new.standard
        self.map = map_between(first.outline, second.outline)
        # An outline has its titles in both languages, so it follows the edition that has text.
        speakers = [first, second] if first.file and (not second.file or second.outline) else [second, first]
        self.language = speakers[0].language
        self.have_text = bool(first.file and second.file) and first.language == second.language

    def propose(self) -> list[Proposal]:
        """Clauses that there is nothing to compare with are left out, not called added or removed."""
        known = [self._checked_against_text(each) for each in self._known()]
        if known and not self.have_text:
            return known
        old = self._comparable(self.old, {pk for each in known for pk in each.old})
        new = self._comparable(self.new, {pk for each in known for pk in each.new})
        if not (known or (old and new)):
            return []
        passages = self.old.passages(old, self.language), self.new.passages(new, self.language)
        if not self.have_text:
            passages = [replace(each, body=None) for each in passages[0]], [replace(e, body=None) for e in passages[1]]
        basis = Basis.TEXT if self.have_text else Basis.TITLE
        return known + [
            Proposal(
                [old[place] for place in match.old],
                [new[place] for place in match.new],
                Basis.GUESS if match.faint else basis,
                match.same,
            )
            for match in align(*passages)
        ]

    def read_alike(self, old: Sequence[int], new: Sequence[int]) -> bool | None:
        """Whether one clause has the words of the other; None if the texts cannot be compared."""
        if len(old) != 1 or len(new) != 1:
            return None
        [first], [second] = self.old.passages(old, self.language), self.new.passages(new, self.language)
        return None if None in (first.body, second.body) else first.reads_as(second)

    def in_order(self, links: Sequence[tuple[Sequence[int], Sequence[int]]]) -> list[tuple[int, bool]]:
        """Each link's index, in the order of the new edition, and whether it left its place."""
        places = [
            ([self.old.clauses[pk].position for pk in old], [self.new.clauses[pk].position for pk in new])
            for old, new in links
        ]
        return reading_order(places)

    def _known(self) -> Iterator[Proposal]:
        """What a shipped map says, or the numbers of one edition in two printings whose texts cannot be compared."""
        old, new = ({each.number: pk for pk, each in reversed(side.clauses.items())} for side in (self.old, self.new))
        outline = self.old.standard.outline
        if self.map:
            entries, basis = self.map.entries, Basis.MAP
        elif outline and outline == self.new.standard.outline and not self.have_text:
            entries, basis = [MapEntry((n,), (n,), same=True) for n in old if n and n in new], Basis.NUMBER
        else:
            return
        for entry in entries:
            ones, others = (
                sorted((ids[n] for n in numbers if n in ids), key=lambda pk: side.clauses[pk].position)
                for ids, numbers, side in ((old, entry.old, self.old), (new, entry.new, self.new))
            )
            if ones and others:
                yield Proposal(ones, others, basis, entry.same)
            else:
                yield from (Proposal([pk], [], basis) for pk in ones)
                yield from (Proposal([], [pk], basis) for pk in others)

    def _checked_against_text(self, proposal: Proposal) -> Proposal:
        alike = self.read_alike(proposal.old, proposal.new)
        return proposal if alike is None else replace(proposal, same=alike, basis=Basis.TEXT)

    def _comparable(self, edition: Edition, linked: set[int]) -> list[int]:
        rest = [pk for pk in edition.clauses if pk not in linked]
        if self.have_text:
            return rest
        outline = edition.standard.shipped
        return [
            pk
            for pk in rest
            if (clause := edition.clauses[pk]).number
            and clause.kind == Clause.Kind.CLAUSE
            and edition.title(clause, self.language)
            and (not outline or clause.number in outline.clauses)
        ]


def editions_of(old: Standard, new: Standard) -> Editions:
    return Editions(Edition(old), Edition(new))
