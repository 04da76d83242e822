"""The inputs that the records can answer. A figure is the length of a list of records, so the two always agree."""

from typing import Any

from django.conf import settings
from django.utils import translation

from audits.campaigns.models import Audit
from audits.reviews.compiling import audits, decisions, findings, registers
from audits.reviews.compiling.records import Records
from audits.reviews.compiling.source import Source, blank_digest, rows_of
from audits.reviews.models import Input, Listing, Review
from audits.reviews.topics import Topic

SOURCES: dict[str, type[Source]] = {
    Topic.EARLIER_ACTIONS: decisions.EarlierActions,
    Topic.OBLIGATIONS: registers.Obligations,
    Topic.ASPECTS: registers.Aspects,
    Topic.OBJECTIVES: registers.Objectives,
    Topic.NONCONFORMITIES: findings.Nonconformities,
    Topic.MONITORING: registers.Monitoring,
    Topic.COMPLIANCE: audits.Compliance,
    Topic.AUDITS: audits.InternalAudits,
    Topic.COMMUNICATIONS: findings.Complaints,
}


def source_of(part: Input, records: Records | None = None) -> Source | None:
    return SOURCES[part.topic](records or Records(part.review)) if part.topic in SOURCES else None


def is_answered(part: Input) -> bool:
    """By a person's words, or by records of the period."""
    if part.text.strip() or part.review.is_approved:
        return True
    source = source_of(part)
    return source is not None and source.answers()


def unfinished_audits(review: Review) -> list[Audit]:
    """Those that its figures count, though they are still in progress."""
    records = Records(review)
    return audits.InternalAudits(records).unfinished() + audits.Compliance(records).unfinished()


def digest(part: Input, records: Records | None = None) -> dict[str, Any]:
    """Its `figures`, `tables` and `charts` as plain data, in the active language: frozen, once approved."""
    if part.frozen:
        return part.frozen[translation.get_language()]
    source = source_of(part, records)
    return source.digest() if source else blank_digest()


def freeze(part: Input) -> None:
    if not (source := source_of(part)):
        return
    part.frozen = {}
    for language, _name in settings.LANGUAGES:
        with translation.override(language):
            part.frozen[language] = source.digest()
    part.save(update_fields=["frozen"])
    counted = {key: count for key, count in source.counts.items() if count.ids}
    Listing.objects.bulk_create(
        Listing(input=part, key=key, rows=rows_of(count.model, count.ids)) for key, count in counted.items()
    )
