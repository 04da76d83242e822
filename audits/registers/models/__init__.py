from audits.registers.models.aspects import Aspect, ScoringRule
from audits.registers.models.entries import Entry
from audits.registers.models.objectives import Objective, Reading
from audits.registers.models.obligations import Article, Evaluation, Obligation

__all__ = ["Article", "Aspect", "Entry", "Evaluation", "Objective", "Obligation", "Reading", "ScoringRule"]
