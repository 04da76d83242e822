"""The shipped maps between outlines. A file maps one edition to the next; the rest are derived."""

import tomllib
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from audits.standards.outlines.catalog import Texts, outlines


@dataclass(frozen=True)
class MapNote:
    step: str  # the change it describes, as "2015 → 2026"
    number: str  # the clause it is about, in the later edition of that step
    text: Texts


@dataclass(frozen=True)
class MapEntry:
    old: tuple[str, ...]
    new: tuple[str, ...]
    same: bool = False
    notes: tuple[MapNote, ...] = ()


@dataclass(frozen=True)
class EditionMap:
    old: str
    new: str
    entries: list[MapEntry]
    caveats: list[Texts]
    transition_ends: str = ""

    def notes(self, old: Collection[str], new: Collection[str]) -> list[MapNote]:
        """The notes on these clauses, even where a person has linked them otherwise."""
        about = (entry for entry in self.entries if set(entry.new) & set(new) or set(entry.old) & set(old))
        return [note for entry in about for note in entry.notes]

    def reversed(self) -> "EditionMap":
        entries = [replace(entry, old=entry.new, new=entry.old) for entry in self.entries]
        return EditionMap(self.new, self.old, entries, self.caveats)

    def then(self, later: "EditionMap") -> "EditionMap":
        """The map across both steps. Entries that share a clause of the edition in between become one."""
        chains = [_EntryChain([entry], []) for entry in self.entries]
        for entry in later.entries:
            met = [chain for chain in chains if chain.leads_to(entry)]
            joined = _EntryChain([], [])
            for chain in met:
                chains.remove(chain)
                joined.first += chain.first
                joined.second += chain.second
            joined.second.append(entry)
            chains.append(joined)
        merged = [chain.as_entry() for chain in chains]
        entries = [entry for entry in merged if entry.old or entry.new]
        return EditionMap(self.old, later.new, entries, self.caveats + later.caveats, later.transition_ends)


@dataclass
class _EntryChain:
    """Entries of two consecutive maps that are joined through the edition in between."""

    first: list[MapEntry]
    second: list[MapEntry]

    def leads_to(self, later: MapEntry) -> bool:
        return any(set(entry.new) & set(later.old) for entry in self.first)

    def as_entry(self) -> MapEntry:
        both = self.first + self.second
        return MapEntry(
            old=tuple(number for entry in self.first for number in entry.old),
            new=tuple(number for entry in self.second for number in entry.new),
            same=all(entry.same for entry in both),
            notes=tuple(note for entry in both for note in entry.notes),
        )


def map_between(old: str, new: str) -> EditionMap | None:
    """The map between two outlines, which are named by their codes."""
    return _maps().get((old, new))


def step_between(old: str, new: str) -> str:
    return " → ".join(code.rpartition(":")[2] for code in (old, new))


@cache
def _maps() -> dict[tuple[str, str], EditionMap]:
    steps = [_read(path) for path in sorted(Path(__file__).parent.glob("*.toml"))]
    forward: list[EditionMap] = []
    for step in steps:
        forward += [step, *(earlier.then(step) for earlier in forward if earlier.new == step.old)]
    return {(each.old, each.new): each for each in [*forward, *(each.reversed() for each in forward)]}


def _read(path: Path) -> EditionMap:
    data = tomllib.loads(path.read_text("utf-8"))
    step = step_between(data["old"], data["new"])
    later = outlines()[data["new"]].clauses
    entries = [MapEntry((number,), (number,), same=True) for number in data.get("same", [])]
    entries += [MapEntry((number,), (number,)) for number in data.get("changed", [])]
    for link in data["links"]:
        old, new = tuple(link.get("old", [])), tuple(link.get("new", []))
        notes = (MapNote(step, "", link["note"]),) if "note" in link else ()
        entries.append(MapEntry(old, new, link.get("same", False), notes))
    for place, entry in enumerate(entries):
        outlined = (MapNote(step, number, later[number].change) for number in entry.new if later[number].change)
        entries[place] = replace(entry, notes=(*entry.notes, *outlined))
    return EditionMap(data["old"], data["new"], entries, [data["caveat"]], data.get("transition_ends", ""))
