from audits.registers.models.aspects import Aspect, ScoringRule
from audits.registers.models.entries import RegisterEntry
from audits.registers.models.objectives import Objective, Reading
from audits.registers.models.obligations import Article, Evaluation, Obligation

__all__ = ["Article", "Aspect", "Evaluation", "Objective", "Obligation", "Reading", "RegisterEntry", "ScoringRule"]
