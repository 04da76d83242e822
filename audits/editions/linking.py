"""A stored comparison: the product's proposals, and people's links, which always take precedence."""

from collections.abc import Collection, Mapping
from datetime import date
from typing import Any

from django.db import transaction
from django.db.models import Count, Max, Sum
from django.utils import timezone
from django.utils.translation import gettext as _

from audits.accounts.models import User
from audits.common import history
from audits.common.errors import Refusal, StaleWrite, require
from audits.editions.link_storing import LinkFields, store_links
from audits.editions.models import Comparison, Link, LinkBasis, LinkChange
from audits.editions.proposing import Edition, Proposal, editions_of
from audits.standards.edition_maps.catalog import map_between
from audits.standards.models import Clause, Standard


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
    _lock_for_change(comparison, by)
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
    _lock_for_change(comparison, by)
    stored = comparison.links.filter(pk=link.pk).first()
    if link.pk and not stored:
        raise Refusal(_("This link no longer exists. Go back to the comparison."))
    if stored and version not in (None, stored.version):
        raise StaleWrite(stored.version, [])
    editions = editions_of(comparison.old, comparison.new)
    old_ids, new_ids = _ids_in_order(old, editions.old, "old"), _ids_in_order(new, editions.new, "new")
    if not (old or new):
        raise Refusal(_("Choose at least one clause."), "new")
    if same and len(old) != len(new):
        raise Refusal(_("Only a link with as many clauses on each side can be the same."), "same")

    values = LinkFields(editions).values(old_ids, new_ids, same)
    if not stored or any(getattr(stored, name) != values[name] for name in ("old", "new", "change")):
        values["basis"] = LinkBasis.PERSON
    proposals = _stored_proposals(comparison, stored)
    history.save(link, by, on=comparison, note=note, **values, **_confirmation(by))
    store_links(comparison, editions, proposals, first=link)
    return link


def _ids_in_order(chosen: Collection[Clause], edition: Edition, field: str) -> list[int]:
    wanted = {clause.pk for clause in chosen}
    if not wanted <= edition.clauses.keys():
        raise Refusal(_("Choose clauses of %(code)s only.") % {"code": edition.standard}, field)
    return [pk for pk in edition.clauses if pk in wanted]


def _stored_proposals(comparison: Comparison, corrected: Link | None) -> list[Proposal]:
    """The links that nobody has confirmed, and one for the clauses that the corrected link may give up."""
    proposed = comparison.links.filter(state=Link.State.PROPOSED)
    proposals = [Proposal(link.old, link.new, link.basis, link.change == LinkChange.SAME) for link in proposed]
    if corrected and corrected.state != Link.State.PROPOSED:
        proposals.append(Proposal(corrected.old, corrected.new, LinkBasis.REMAINDER))
    return proposals


@transaction.atomic
def withdraw(link: Link, by: User) -> None:
    """Go back to what the product proposes for these clauses."""
    _lock_for_change(link.comparison, by)
    history.delete(link, by, on=link.comparison)
    _propose_again(link.comparison)


def _lock_for_change(comparison: Comparison, by: User) -> None:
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
    editions = editions_of(Standard.objects.get(pk=comparison.old_id), Standard.objects.get(pk=comparison.new_id))
    store_links(comparison, editions, editions.propose())
