"""The shipped maps between outlines. A file maps one edition to the next; the rest are derived."""

import tomllib
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from audits.standards.outlines.catalog import Texts, outlines


@dataclass(frozen=True)
class Note:
    step: str  # the change it describes, as "2015 → 2026"
    number: str  # the clause it is about, in the later edition of that step
    text: Texts


@dataclass(frozen=True)
class MapEntry:
    old: tuple[str, ...]
    new: tuple[str, ...]
    same: bool = False
    notes: tuple[Note, ...] = ()


@dataclass(frozen=True)
class Map:
    old: str
    new: str
    entries: list[MapEntry]
    caveats: list[Texts]
    transition_ends: str = ""

    def notes(self, old: Collection[str], new: Collection[str]) -> list[Note]:
        """On these clauses, even where a person has linked them otherwise."""
        about = (entry for entry in self.entries if set(entry.new) & set(new) or set(entry.old) & set(old))
        return [note for entry in about for note in entry.notes]

    def reversed(self) -> "Map":
        entries = [replace(entry, old=entry.new, new=entry.old) for entry in self.entries]
        return Map(self.new, self.old, entries, self.caveats)

    def then(self, later: "Map") -> "Map":
        """Entries that share a clause of the edition in between become one."""
        chains = [([entry], list[MapEntry]()) for entry in self.entries]
        for entry in later.entries:
            met = [chain for chain in chains if any(set(first.new) & set(entry.old) for first in chain[0])]
            chains = [chain for chain in chains if chain not in met]
            chains.append(([e for chain in met for e in chain[0]], [*(e for chain in met for e in chain[1]), entry]))
        entries = []
        for first, second in chains:
            old, new = tuple(n for entry in first for n in entry.old), tuple(n for entry in second for n in entry.new)
            both = [*first, *second]
            notes = tuple(note for entry in both for note in entry.notes)
            if old or new:
                entries.append(MapEntry(old, new, all(entry.same for entry in both), notes))
        return Map(self.old, later.new, entries, self.caveats + later.caveats, later.transition_ends)


def map_between(old: str, new: str) -> Map | None:
    """By the codes of two outlines."""
    return _maps().get((old, new))


def step_between(old: str, new: str) -> str:
    return " → ".join(code.rpartition(":")[2] for code in (old, new))


@cache
def _maps() -> dict[tuple[str, str], Map]:
    steps = [_read(path) for path in sorted(Path(__file__).parent.glob("*.toml"))]
    forward: list[Map] = []
    for step in steps:
        forward += [step, *(earlier.then(step) for earlier in forward if earlier.new == step.old)]
    return {(each.old, each.new): each for each in [*forward, *(each.reversed() for each in forward)]}


def _read(path: Path) -> Map:
    data = tomllib.loads(path.read_text("utf-8"))
    step = step_between(data["old"], data["new"])
    later = outlines()[data["new"]].clauses
    entries = [MapEntry((number,), (number,), same=True) for number in data.get("same", [])]
    entries += [MapEntry((number,), (number,)) for number in data.get("changed", [])]
    for link in data["links"]:
        old, new = tuple(link.get("old", [])), tuple(link.get("new", []))
        notes = (Note(step, "", link["note"]),) if "note" in link else ()
        entries.append(MapEntry(old, new, link.get("same", False), notes))
    for place, entry in enumerate(entries):
        outlined = (Note(step, number, later[number].change) for number in entry.new if later[number].change)
        entries[place] = replace(entry, notes=(*entry.notes, *outlined))
    return Map(data["old"], data["new"], entries, [data["caveat"]], data.get("transition_ends", ""))
