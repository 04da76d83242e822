from django import template

from audits.evidence.attaching import may_attach
from audits.evidence.models import Holder

register = template.Library()
OFFERED = 200


@register.inclusion_tag("evidence/gallery.html", takes_context=True)
def evidence(context: template.Context, holder: Holder) -> dict[str, object]:
    """A record's files, with the buttons to add more for those who may."""
    editable = may_attach(holder, context["user"])
    return {"holder": holder, "model": holder._meta.label_lower, "files": holder.evidence.all(), "editable": editable}


@register.inclusion_tag("evidence/reusable.html", takes_context=True)
def reusable_evidence(context: template.Context, holder: Holder) -> dict[str, object]:
    user = context["user"]
    if not may_attach(holder, user):
        return {}
    others = holder.reusable_evidence(user).exclude(file__in=holder.evidence.values("file"))[:OFFERED]
    reusable = {each.file.name: each for each in others}.values()
    return {
        "holder": holder,
        "model": holder._meta.label_lower,
        "reusable": reusable,
        "csrf_token": context["csrf_token"],
    }
