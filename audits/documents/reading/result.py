"""What reading a file gives, and how much it may."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from audits.common.errors import Refusal

MAX_CHARACTERS = 2_000_000
MAX_SECTIONS = 20_000


@dataclass(frozen=True, slots=True)
class Paragraph:
    text: str  # with its automatic number; a table's row is "| a | b |"
    outline: int | None = None  # a heading style's level, from 0
    bold: bool = False


@dataclass(slots=True)
class Part:
    """A section. Its body ends where the next one starts."""

    number: str
    title: str
    body: str
    level: int = 1
    page: int | None = None


@dataclass(frozen=True)
class DocumentContents:
    code: str
    title: str
    label: str  # the version, as the firm writes it
    owner: str
    parts: list[Part]


def too_long() -> Refusal:
    message = _("The document has more than %(characters)s characters or %(sections)s sections. Split it.")
    return Refusal(message % {"characters": f"{MAX_CHARACTERS:,}", "sections": f"{MAX_SECTIONS:,}"})
