from audits.campaigns.models.audits import Audit, Criterion, Exemption, Session
from audits.campaigns.models.findings import Finding, FindingCitation
from audits.campaigns.models.items import Citation, Item
from audits.campaigns.models.programme import PlannedMonth, Programme, Responsibility
from audits.campaigns.models.trail import TrailEntry

__all__ = [
    "Audit",
    "Citation",
    "Criterion",
    "Exemption",
    "Finding",
    "FindingCitation",
    "Item",
    "PlannedMonth",
    "Programme",
    "Responsibility",
    "Session",
    "TrailEntry",
]
