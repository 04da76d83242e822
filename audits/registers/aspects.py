"""Scoring aspects by the firm's rule."""

from collections.abc import Mapping
from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from audits.accounts.models import Organisation, User
from audits.common import history
from audits.common.errors import Refusal, require
from audits.common.models import Change
from audits.registers.entries import check_days
from audits.registers.models import Aspect, ScoringRule
from audits.registers.models.objectives import digits

MOST_FACTORS = 12


@transaction.atomic
def save_aspect(aspect: Aspect, by: User, **values: Any) -> Aspect:
    """`scores` goes by factor name. An `override` needs its `override_reason`."""
    require(by.can_audit)
    rule = ScoringRule.objects.select_for_update().first() or ScoringRule()
    stored = history.locked(aspect) if aspect.pk else aspect
    scores, override, reason = (
        values.get(name, getattr(stored, name)) for name in ("scores", "override", "override_reason")
    )
    if scores != stored.scores or not aspect.pk:
        check_scores(scores, rule)
    if override and not reason.strip():
        raise Refusal(_("Give the reason."), "override_reason")
    history.save(aspect, by, **values | _judged(stored, rule, scores, override))
    check_days(aspect, "identified_on", "retired_on")
    return aspect


def check_scores(scores: Mapping[str, float], rule: ScoringRule) -> None:
    for name, score in scores.items():
        if name not in rule.factors:
            raise Refusal(_("The scoring rule has no factor “%(name)s”.") % {"name": name})
        if not 0 <= score <= rule.factors[name]:
            raise Refusal(
                _("“%(name)s” is scored from 0 to %(highest)s.") % {"name": name, "highest": digits(rule.factors[name])}
            )


def _judged(stored: Aspect, rule: ScoringRule, scores: Mapping[str, float], override: str) -> dict[str, Any]:
    verdict = override == Aspect.Override.SIGNIFICANT if override else rule.verdict(scores)
    significant = stored.significant if verdict is None else verdict
    turns = [timezone.localdate().isoformat()] if significant != stored.significant and not stored.is_fresh else []
    return {
        "total": rule.total(scores),
        "significant": significant,
        "undecided": verdict is None,
        "turned_on": stored.turned_on + turns,
    }


@transaction.atomic
def set_rule(by: User, *, factors: Mapping[str, float], renamed: Mapping[str, str] | None = None, **values: Any) -> int:
    """Save the rule and judge every aspect again; say how many changed sides.

    `factors` gives each name its highest score, in order. `renamed` carries scores from an old name to a new one.
    """
    require(by.can_manage)
    history.locked(Organisation.current())  # so that there is only ever one rule
    rule = history.save(ScoringRule.current(), by, factors=dict(factors), order=list(factors), **values)
    _check_rule(rule)
    turned, changed = 0, []
    for aspect in Aspect.objects.all():
        named = {(renamed or {}).get(name, name): score for name, score in aspect.scores.items()}
        scores = {name: named[name] for name in factors if name in named}
        judged = {"scores": scores} | ({} if aspect.is_retired else _judged(aspect, rule, scores, aspect.override))
        differences = {
            name: [getattr(aspect, name), new] for name, new in judged.items() if new != getattr(aspect, name)
        }
        if noted := {name: pair for name, pair in differences.items() if name in ("scores", "significant")}:
            history.note(aspect, by, Change.Kind.CHANGED, noted, reason=_("The scoring rule changed."))
        if differences:
            vars(aspect).update(judged, version=aspect.version + 1)
            changed.append(aspect)
        turned += "significant" in differences
    columns = ["scores", "total", "significant", "undecided", "turned_on", "version"]
    Aspect.objects.bulk_update(changed, columns, batch_size=100)
    return turned


def _check_rule(rule: ScoringRule) -> None:
    if len(rule.factors) > MOST_FACTORS:
        raise Refusal(_("A rule may have %(limit)s factors at most.") % {"limit": MOST_FACTORS})
    if not all(name.strip() and 0 < highest <= 1000 for name, highest in rule.factors.items()):
        raise Refusal(_("Each factor needs a name, and a highest score above 0 and up to 1000."))
    if not rule.factors:
        return
    if rule.method == rule.Method.FIRST_BY_LARGEST and len(rule.factors) < 2:
        raise Refusal(_("This method needs at least two factors."), "method")
    if rule.threshold is None and not rule.any_highest:
        raise Refusal(_("Give a threshold, or tick the box below: otherwise no score is significant."), "threshold")
    if (most := rule.total(rule.factors) or 0) < (rule.threshold or 0):
        raise Refusal(_("No total can reach this: the highest is %(most)s.") % {"most": digits(most)}, "threshold")
