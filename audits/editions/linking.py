"""A stored comparison: the product's proposals, and what people make of them. Theirs always stands."""

import hashlib
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from datetime import date
from typing import Any

from django.db import transaction
from django.db.models import Count, Max, Sum
from django.utils import timezone
from django.utils.translation import gettext as _

from audits.accounts.models import User
from audits.common import history
from audits.common.errors import Refusal, StaleWrite, require
from audits.editions.alignment.clauses import change_of, wording
from audits.editions.models import Basis, Change, Comparison, Link
from audits.editions.proposing import Editions, Proposal, editions_of
from audits.standards.edition_maps.catalog import map_between
from audits.standards.models import Clause, Standard

DERIVED = ["old", "new", "old_names", "new_names", "change", "basis", "state", "digest", "position", "moved", "version"]


@transaction.atomic
def compare(by: User, *, old: Standard, new: Standard) -> Comparison:
    """The comparison of these two, made now unless there is one."""
    require(by.can_audit)
    if old == new:
        raise Refusal(_("Choose two different standards."), "new")
    history.locked(new)
    if not (comparison := Comparison.objects.filter(old=old, new=new).first()):
        shipped = map_between(old.outline, new.outline)
        ends_on = date.fromisoformat(shipped.transition_ends) if shipped and shipped.transition_ends else None
        comparison = history.create(Comparison(old=old, new=new, ends_on=ends_on), by)
    return up_to_date(comparison)


def up_to_date(comparison: Comparison) -> Comparison:
    """Work the links out again if either standard has been imported or corrected since."""
    if comparison.fingerprint != _fingerprint(comparison):
        with transaction.atomic():
            if history.locked(comparison).fingerprint != _fingerprint(comparison):
                _propose_again(comparison)
            comparison.refresh_from_db()
    return comparison


def edit_comparison(comparison: Comparison, by: User, **values: Any) -> Comparison:
    require(by.can_manage)
    return history.save(comparison, by, **values)


def delete_comparison(comparison: Comparison, by: User) -> None:
    require(by.can_manage)
    history.delete(comparison, by)


@transaction.atomic
def confirm(comparison: Comparison, by: User, versions: Mapping[int, int]) -> None:
    """Confirm these links, each at the version that the person read."""
    _begin(comparison, by)
    links = list(comparison.links.filter(pk__in=versions))
    if {link.pk: link.version for link in links} != dict(versions):
        raise Refusal(_("The comparison changed while you were reading it. Look at it again; nothing was confirmed."))
    for link in links:
        if link.state != Link.State.CONFIRMED:
            history.update(link, by, on=comparison, **_confirmation(by))


@transaction.atomic
def correct(
    link: Link,
    by: User,
    *,
    old: Collection[Clause],
    new: Collection[Clause],
    same: bool = False,
    note: str = "",
    version: int | None = None,
) -> Link:
    """Say which clauses correspond, and so confirm it. Other links give up those clauses."""
    comparison = link.comparison
    _begin(comparison, by)
    stored = comparison.links.filter(pk=link.pk).first()
    if link.pk and not stored:
        raise Refusal(_("This link no longer exists. Go back to the comparison."))
    if stored and version not in (None, stored.version):
        raise StaleWrite(stored.version, [])
    editions = editions_of(comparison.old, comparison.new)
    ids = {}
    for side, chosen, edition in (("old", old, editions.old), ("new", new, editions.new)):
        wanted = {clause.pk for clause in chosen}
        ids[side] = [pk for pk in edition.clauses if pk in wanted]
        if len(ids[side]) != len(wanted):
            raise Refusal(_("Choose clauses of %(code)s only.") % {"code": edition.standard}, side)
    if not (old or new):
        raise Refusal(_("Choose at least one clause."), "new")
    if same and len(old) != len(new):
        raise Refusal(_("Only a link with as many clauses on each side can be the same."), "same")

    values = _Describer(editions).values(ids["old"], ids["new"], same)
    if not stored or any(getattr(stored, name) != values[name] for name in ("old", "new", "change")):
        values["basis"] = Basis.PERSON
    proposed = list(comparison.links.filter(state=Link.State.PROPOSED))
    history.save(link, by, on=comparison, note=note, **values, **_confirmation(by))
    proposals = [Proposal(each.old, each.new, each.basis, each.change == Change.SAME) for each in proposed]
    if stored and stored.state != Link.State.PROPOSED:
        proposals.append(Proposal(stored.old, stored.new, Basis.REMAINDER))
    _arrange(comparison, editions, proposals, first=link)
    return link


@transaction.atomic
def withdraw(link: Link, by: User) -> None:
    """Go back to what the product proposes for these clauses."""
    _begin(link.comparison, by)
    history.delete(link, by, on=link.comparison)
    _propose_again(link.comparison)


def _begin(comparison: Comparison, by: User) -> None:
    require(by.can_audit)
    history.locked(comparison)
    up_to_date(comparison)


def _confirmation(by: User) -> dict[str, Any]:
    return {"state": Link.State.CONFIRMED, "confirmed_by": by, "confirmed_on": timezone.localdate()}


def _fingerprint(comparison: Comparison) -> str:
    clauses = Clause.objects.filter(standard__in=[comparison.old_id, comparison.new_id])
    return str(list(clauses.aggregate(Count("pk"), Max("pk"), Sum("version")).values()))


def _propose_again(comparison: Comparison) -> None:
    Comparison.objects.filter(pk=comparison.pk).update(fingerprint=_fingerprint(comparison))
    editions = editions_of(*(Standard.objects.get(pk=pk) for pk in (comparison.old_id, comparison.new_id)))
    _arrange(comparison, editions, editions.propose())


class _Describer:
    """The fields of a link that follow from its clauses."""

    def __init__(self, editions: Editions) -> None:
        self.clauses = editions.old.clauses | editions.new.clauses
        self.names = editions.old.names() | editions.new.names()

    def values(self, old: Sequence[int], new: Sequence[int], same: bool) -> dict[str, Any]:
        words = [(pk, wording(self.clauses[pk].title), wording(self.clauses[pk].body)) for pk in [*old, *new]]
        return {
            "old": old,
            "new": new,
            "old_names": ", ".join(self.names[pk] for pk in old),
            "new_names": ", ".join(self.names[pk] for pk in new),
            "change": change_of(old, new, same),
            "digest": hashlib.sha256(repr(words).encode()).hexdigest(),
        }


def _arrange(
    comparison: Comparison, editions: Editions, proposals: Iterable[Proposal], first: Link | None = None
) -> None:
    """Store people's links, `first` before the others, and the proposals for whatever clauses those leave."""
    describer = _Describer(editions)
    free = set(describer.clauses)
    stored = sorted(comparison.links.all(), key=lambda link: link != first)
    before = {link.pk: [getattr(link, name) for name in DERIVED] for link in stored}
    links = []
    for link in (each for each in stored if each.state != Link.State.PROPOSED):
        old, new = [pk for pk in link.old if pk in free], [pk for pk in link.new if pk in free]
        if not (old or new):
            history.delete(link, None, on=comparison)  # its note stays in the history
            continue
        values = describer.values(old, new, link.change == Change.SAME)
        if values["digest"] != link.digest:
            same = link.change == Change.SAME and editions.read_alike(old, new) is not False
            values |= {"state": Link.State.RECHECK, "change": change_of(old, new, same)}
        links.append(_with(link, values))
        free -= {*old, *new}

    reusable = {(*link.old, *link.new): link for link in stored if link.state == Link.State.PROPOSED}
    for proposal in _remaining(proposals, free, editions):
        link = reusable.pop((*proposal.old, *proposal.new), Link(comparison_id=comparison.pk))
        values = describer.values(proposal.old, proposal.new, proposal.same)
        links.append(_with(link, values | {"basis": proposal.basis}))
        free -= {*proposal.old, *proposal.new}

    for position, (index, moved) in enumerate(editions.in_order([(link.old, link.new) for link in links])):
        links[index].position, links[index].moved = position, moved
    Link.objects.filter(pk__in=[link.pk for link in reusable.values()]).delete()
    # An upsert: `bulk_update` takes seconds to renumber the links of two long laws.
    changed = [link for link in links if link.pk and before[link.pk] != [getattr(link, name) for name in DERIVED]]
    Link.objects.bulk_create(changed, update_conflicts=True, unique_fields=["id"], update_fields=DERIVED)
    Link.objects.bulk_create(link for link in links if not link.pk)
    uncompared = sum(bool(describer.clauses[pk].number) for pk in free)
    Comparison.objects.filter(pk=comparison.pk).update(uncompared=uncompared)


def _with(link: Link, values: dict[str, Any]) -> Link:
    link.version += bool(link.pk) and any(getattr(link, name) != value for name, value in values.items())
    for name, value in values.items():
        setattr(link, name, value)
    return link


def _remaining(proposals: Iterable[Proposal], free: set[int], editions: Editions) -> Iterator[Proposal]:
    for proposal in proposals:
        old, new = [pk for pk in proposal.old if pk in free], [pk for pk in proposal.new if pk in free]
        if (old, new) == (proposal.old, proposal.new):
            yield proposal
        elif old and new:
            yield Proposal(old, new, Basis.REMAINDER, bool(editions.read_alike(old, new)))
        else:
            yield from (Proposal([pk], [], Basis.REMAINDER) for pk in old)
            yield from (Proposal([], [pk], Basis.REMAINDER) for pk in new)
