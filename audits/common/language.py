from collections.abc import Iterable

from django.utils.translation import get_language
from django.utils.translation import gettext as _


def short_language() -> str:
    """The reader's language as shipped texts are keyed: zh or en."""
    return "zh" if (get_language() or "zh").startswith("zh") else "en"


def list_of(things: Iterable[object]) -> str:
    """Their names joined by the comma of the reader's language, without repeats or blanks."""
    comma = "、" if short_language() == "zh" else ", "
    names = dict.fromkeys(str(thing) for thing in things)
    return comma.join(name for name in names if name)


def labelled(label: object, text: object) -> str:
    """With the colon of the reader's language."""
    return _("%(label)s: %(text)s") % {"label": label, "text": text}
