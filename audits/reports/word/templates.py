"""A firm's own Word file as a form's template. It sees nothing but text, in a process of its own."""

import pickle
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from django.utils.translation import gettext as _
from markupsafe import Markup

from audits.common.errors import Refusal
from audits.office import limits, sandbox
from audits.office.errors import quoted
from audits.reports.layout import Data
from audits.reports.registry import PrintedForm
from audits.reports.values import Matrix, Rich, pictures_in, plain
from audits.reports.word import package
from audits.reports.word.body import Body
from audits.reports.word.starter import Slot, slots

MAX_BYTES = 10 * limits.MB
MAX_SECONDS = 20  # and a second more for each further copy
PROGRAMS = ("vbaproject.bin", "/activex/")


def check(form: PrintedForm, template: bytes) -> None:
    """Refuse, with the cause, a template that does not fill with a full record and with an empty one."""
    if len(template) > MAX_BYTES:
        raise Refusal(_("The file is larger than %(limit)d MB.") % {"limit": MAX_BYTES // limits.MB})
    parts = limits.check_zip(template) if template.startswith(b"PK") else []
    if any(program in part.lower() for part in parts for program in PROGRAMS):
        raise Refusal(_("The file holds macros or controls. Save it as a plain .docx."))
    if not any(part.startswith("word/") for part in parts):
        raise Refusal(_("This is not a .docx file, or it has a password. Save it as .docx in Word or WPS."))
    _fill(form, template, [_sample(slots(form), full) for full in (True, False)])


def filled(form: PrintedForm, template: bytes, copies: Sequence[Data]) -> list[bytes]:
    try:
        return _fill(form, template, copies)
    except Refusal as refusal:
        message = _("Your template for “%(form)s” could not be filled. Replace or remove it under Settings. %(cause)s")
        raise Refusal(message % {"form": form.name, "cause": refusal}) from refusal


def _fill(form: PrintedForm, template: bytes, copies: Sequence[Data]) -> list[bytes]:
    body, among = Body(package.text_width(form.landscape)), slots(form)
    contexts = [_context(among, data, body) for data in copies]
    job = pickle.dumps((template, _keys(among), contexts, body.media))
    result = sandbox.run_script(Path(__file__).with_name("fill.py"), job, seconds=MAX_SECONDS + len(copies) - 1)
    if isinstance(result, list):
        return result
    cause, detail, place = result if isinstance(result, tuple) else (result, "", "")
    message = _causes()[cause] % {"detail": detail}
    raise Refusal(f"{message} " + _("Look near: %(text)s") % {"text": quoted(place)} if place else message)


def _causes() -> dict[str, str]:
    return {
        "syntax": _("A tag in the template is mistyped or not closed (%(detail)s)."),
        "unknown": _("The template uses a placeholder that this form does not have: %(detail)s."),
        "forbidden": _("The template asks for something that templates may not do (%(detail)s)."),
        "failed": _("A tag in the template cannot be worked out (%(detail)s)."),
        "structure": _(
            "The tags break the document. A loop must end where it began, and only a chart’s placeholder begins with p."
        ),
        "wide": _("A tag is typed with full-width brackets. Switch the input method to English and type it again."),
        "static": _("The file has no placeholders, so every copy would be the same. Begin with the starting template."),
        "memory": _("The template takes too long or makes too large a file. Check its loops."),
        "damaged": str(limits.damaged()).replace("%", "%%"),
    }


def _keys(among: Sequence[Slot]) -> set[str]:
    return {key for slot in among for key in (slot.field.key, *_keys(slot.parts))}


def _context(among: Sequence[Slot], data: Data, body: Body) -> dict[str, Any]:
    return {slot.field.key: _value(slot, data[slot.field.key], body) for slot in among}


def _value(slot: Slot, value: Any, body: Body) -> Any:
    if slot.kind == "list":
        return [_context(slot.parts, item, body) for item in value]
    if slot.kind == "figure":
        return Markup(body.figures(value))
    if slot.kind == "condition":
        return bool(value)
    if isinstance(value, Rich) or pictures_in(value):
        # The placeholder stands inside a run, which is closed for these and opened again.
        return Markup(f'</w:t></w:r>{body.runs(value, body.width)}<w:r><w:t xml:space="preserve">')
    return "" if value == [] else plain(value)


def _sample(among: Sequence[Slot], full: bool) -> Data:
    def value(slot: Slot) -> Any:
        if slot.kind == "list":
            return [_sample(slot.parts, each) for each in (True, False)] if full else []
        if slot.kind == "figure":
            return Matrix(["a", "b"], [["c", 1]]) if full else None
        return "1" if full else None

    return {slot.field.key: value(slot) for slot in among}
