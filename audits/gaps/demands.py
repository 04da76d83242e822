"""The documents and records that a standard demands."""

import re

from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from audits.standards.models import Standard
from audits.standards.requirements import NOTE, states_requirement

KINDS = {"document": _("A document"), "record": _("Records")}
INFORMATION = "(?:文件化|成文|形成文件的)信息"
WORDINGS = {
    "document": re.compile(
        rf"保持[^。；]{{0,40}}{INFORMATION}|作为{INFORMATION}|形成文件(?!的)|(?:编制|制定|建立)[^。；，]{{0,20}}(?:制度|规程|预案)"
        r"|maintain[^.;]{0,80}documented information|(?:available|maintained) as documented information|be documented"
    ),
    "record": re.compile(
        rf"保留[^。；]{{0,40}}{INFORMATION}|(?:保存|保留|建立|如实|做好)[^。；，]{{0,20}}(?:记录|台账)"
        r"|retain[^.;]{0,80}(?:documented information|records)|available as evidence"
    ),
}


def demands(standard: Standard, number: str, body: str) -> list[StrOrPromise]:
    """By the shipped outline where it says, or else by the clause's own words."""
    outline = standard.shipped.clauses if standard.shipped else {}
    if any(entry.demands for entry in outline.values()):
        kinds = outline[number].demands if number in outline else []
        return [KINDS[kind] for kind in kinds]
    text = " ".join(line for line in body.splitlines() if not NOTE.match(line))
    return [KINDS[kind] for kind, wording in WORDINGS.items() if wording.search(text) and states_requirement(text)]
