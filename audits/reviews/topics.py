"""What a review must consider and what it must decide, in our own words."""

from django.db import models
from django.utils.translation import gettext_lazy as _


class InputTopic(models.TextChoices):
    EARLIER_ACTIONS = "earlier_actions", _("Actions from earlier reviews")
    CONTEXT = "context", _("Changes in internal and external issues")
    OBLIGATIONS = "obligations", _("Changes in interested parties’ needs and in compliance obligations")
    ASPECTS = "aspects", _("Changes in significant aspects")
    RISKS = "risks", _("Changes in risks and opportunities")
    OBJECTIVES = "objectives", _("How far the objectives were achieved")
    NONCONFORMITIES = "nonconformities", _("Nonconformities and corrective actions")
    MONITORING = "monitoring", _("Monitoring results")
    COMPLIANCE = "compliance", _("Compliance with obligations")
    AUDITS = "audits", _("Audit results")
    RESOURCES = "resources", _("Whether resources are enough")
    COMMUNICATIONS = "communications", _("Communications and complaints")
    IMPROVEMENT = "improvement", _("Opportunities to improve")


PROMPTS = {
    InputTopic.EARLIER_ACTIONS: _("What came of the earlier decisions, and why is any of them late?"),
    InputTopic.CONTEXT: _("What changed in the market, the neighbourhood, the climate, the site or the organisation?"),
    InputTopic.OBLIGATIONS: _(
        "What do customers, neighbours and authorities now expect, and which requirements are new?"
    ),
    InputTopic.ASPECTS: _("Which new or changed activities lie behind the changes?"),
    InputTopic.RISKS: _("Which risks and opportunities are new, greater or gone, and did the measures work?"),
    InputTopic.OBJECTIVES: _("Why was an objective missed, and is each target still the right one?"),
    InputTopic.NONCONFORMITIES: _("Which faults recur, and are the corrective actions working?"),
    InputTopic.MONITORING: _("Which values are drifting towards their limit, and what was done about any excess?"),
    InputTopic.COMPLIANCE: _("Was any requirement not met, and was there any inspection or penalty?"),
    InputTopic.AUDITS: _("What did internal, customer and certification audits show?"),
    InputTopic.RESOURCES: _("Are there enough people, skills, equipment and money to run the system?"),
    InputTopic.COMMUNICATIONS: _("What did authorities, neighbours, customers and staff say, and how was it answered?"),
    InputTopic.IMPROVEMENT: _("What could be done better in the coming period?"),
}
# The fields of a review that hold its six outputs.
OUTPUTS = ["conclusion", "improvements", "changes", "missed_objectives", "integration", "strategy"]
