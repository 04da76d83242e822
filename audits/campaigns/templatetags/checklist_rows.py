"""A checklist's rows are rendered by Jinja: with Django's engine, 150 of them took longer than the rest of the page."""

from functools import cache, partial
from types import SimpleNamespace
from typing import Any

from django import template
from django.conf import settings
from django.urls import reverse
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _

from audits.common.addresses import address
from audits.common.templatetags.ui import icon
from audits.standards.templatetags.clauses import clause_text

register = template.Library()


@cache
def _groups_template() -> Any:
    import jinja2

    loader = jinja2.FileSystemLoader(settings.TEMPLATES_DIR)
    engine = jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    return engine.get_template("campaigns/groups.jinja")


@register.simple_tag(takes_context=True)
def checklist_groups(context: Any) -> SafeString:
    def include(name: str, **values: Any) -> SafeString:
        with context.push(values):
            return context.template.engine.get_template(name).render(context)

    audit = context["audit"]
    words = SimpleNamespace(
        actions=_("Actions"),
        earlier=_("Earlier finding:"),
        last_time=_("Last time: %(verdict)s"),
        more=_("More"),
        notes=str(audit.words["notes"]),
        question=_("Question"),
        raise_finding=_("Raise the finding"),
        requirement=_("The requirement"),
        source_page=_("Source p. %(page)s"),
        unaudited=str(audit.words["unjudged"]),
        verdict=_("Verdict"),
    )
    html = _groups_template().render(
        {name: context.get(name) for name in ("audit", "groups", "verdicts", "records", "editable", "barred", "row")},
        say=words,
        flag=icon("flag"),
        include=include,
        clause_text=clause_text,
        add_url=reverse("campaigns:add_question", args=[audit.pk]),
        row_url=partial(address, "campaigns:item"),
        source_url=partial(address, "standards:source"),
        upload_url=partial(address, "evidence:upload", "campaigns.item"),
    )
    return mark_safe(html)
