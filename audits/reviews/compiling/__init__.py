"""The inputs that the records can answer. A figure is the length of a list of records, so the two always agree."""

from django.conf import settings
from django.utils import translation

from audits.campaigns.models import Audit
from audits.reviews.compiling import audits, decisions, findings, registers
from audits.reviews.compiling.base import InputCompiler, InputSummary, empty_summary
from audits.reviews.compiling.listings import listing_rows
from audits.reviews.compiling.records import PeriodRecords
from audits.reviews.models import Input, Listing, Review
from audits.reviews.topics import InputTopic

COMPILERS: dict[str, type[InputCompiler]] = {
    InputTopic.EARLIER_ACTIONS: decisions.EarlierActionsCompiler,
    InputTopic.OBLIGATIONS: registers.ObligationsCompiler,
    InputTopic.ASPECTS: registers.AspectsCompiler,
    InputTopic.OBJECTIVES: registers.ObjectivesCompiler,
    InputTopic.NONCONFORMITIES: findings.NonconformitiesCompiler,
    InputTopic.MONITORING: registers.MonitoringCompiler,
    InputTopic.COMPLIANCE: audits.ComplianceCompiler,
    InputTopic.AUDITS: audits.InternalAuditsCompiler,
    InputTopic.COMMUNICATIONS: findings.ComplaintsCompiler,
}


def compiler_for(part: Input, records: PeriodRecords | None = None) -> InputCompiler | None:
    """None for an input that only a person can answer."""
    if part.topic not in COMPILERS:
        return None
    return COMPILERS[part.topic](records or PeriodRecords(part.review))


def is_answered(part: Input) -> bool:
    """By a person's words, or by records of the period."""
    if part.text.strip() or part.review.is_approved:
        return True
    compiler = compiler_for(part)
    return compiler is not None and compiler.answers_the_input()


def unfinished_audits(review: Review) -> list[Audit]:
    """Those that its figures count, though they are still in progress."""
    return [audit for audit in PeriodRecords(review).audits if audit.starts_on in review.period and audit.is_open]


def audits_held_since(part: Input) -> list[Audit]:
    """Those that the input does not count, because they began between the period's end and the meeting."""
    compiler = compiler_for(part)
    return compiler.held_since if isinstance(compiler, audits.AuditsCompiler) else []


def summary_of(part: Input, records: PeriodRecords | None = None) -> InputSummary:
    """In the active language. Once the review is approved, as it was then."""
    if part.frozen:
        return part.frozen[translation.get_language()]
    compiler = compiler_for(part, records)
    return compiler.summary() if compiler else empty_summary()


def freeze(part: Input, records: PeriodRecords) -> list[Listing]:
    """Set `part.frozen`, and return the lists behind its figures. Saves nothing."""
    compiler = compiler_for(part, records)
    if compiler is None:
        return []
    part.frozen = {}
    for language, _name in settings.LANGUAGES:
        with translation.override(language):
            part.frozen[language] = compiler.summary()
    return [
        Listing(input=part, key=key, rows=listing_rows(counted.model, counted.ids))
        for key, counted in compiler.both_periods.items()
        if counted.ids
    ]
