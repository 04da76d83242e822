"""Documents come in, get new versions, are corrected and leave."""

import hashlib
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import reduce
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from audits.accounts.models import Department, User
from audits.common import history, storage
from audits.common.errors import Refusal, require
from audits.documents import citing, mentions, mirror
from audits.documents.models import Document, Mention, Revision, Section, Upload
from audits.documents.reading import DocumentContents, Part, front_of, identify
from audits.documents.reading.sections import DUTIES, plain
from audits.imports.names import NameMatcher
from audits.text.numerals import NUMERAL, numeral_value
from audits.text.tokens import fold, pairs

Outcome = Upload.Outcome
ALIKE = 0.5  # the share of their pairs of characters that two versions have in common
A_DEPARTMENT = re.compile("(?<![内外全局])部(?![门分署])|办公室|(?<!各)车间")


@transaction.atomic
def file_reading(
    reading: DocumentContents, by: User, *, file: str, filename: str, document: Document | None = None
) -> tuple[Revision, Outcome]:
    """Store what was read: as a version of `document` or of the one that it is recognised as, or else as new."""
    require(by.can_manage)
    if same := Revision.objects.filter(file=file).first():
        return same, Outcome.SAME
    outcome = Outcome.NEWER
    if not document:
        document, outcome = _recognise(reading)
    if not document:
        document = history.create(Document(), by, code=reading.code, title=reading.title, owner=_owner(reading))
    revision = Revision(document=document, label=reading.label, file=file, filename=filename[-255:], added_by=by)
    history.create(revision, by, on=document)
    _store_sections(revision, reading.parts)
    if outcome != Outcome.OLDER:
        make_current(revision, by)
    return revision, outcome


def _key(text: str) -> str:
    """HQ/QP-02 and hq-qp-2 are one code."""
    return " ".join(part.lstrip("0") for part in re.findall(r"\d+|[^\W\d_]+", fold(text)))


def _recognise(reading: DocumentContents) -> tuple[Document | None, Outcome]:
    """Two of code, title and text must agree: a procedure made from a copy of another often keeps its code."""
    code, title, clash = _key(reading.code), plain(reading.title), False
    namesakes = []
    for pk, its_code, its_title in Document.objects.values_list("pk", "code", "title"):
        same_code, same_title = bool(code) and _key(its_code) == code, plain(its_title) == title
        if not same_code and (not same_title or (code and its_code)):
            continue
        current = Revision.objects.get(document=pk, is_current=True)
        if _alike(reading.parts, list(current.sections.all())):
            return _version_of(current, reading)
        clash |= same_code
        if same_code and same_title:
            namesakes.append(current)
    # The chapters of a manual share its code, title and version, and must not replace each other.
    if len(namesakes) == 1 and _key(namesakes[0].label) != _key(reading.label):
        return _version_of(namesakes[0], reading)
    return None, Outcome.CLASH if clash else Outcome.NEW


def _version_of(current: Revision, reading: DocumentContents) -> tuple[Document, Outcome]:
    return current.document, Outcome.OLDER if _precedes(reading.label, current.label) else Outcome.NEWER


def _alike(parts: Sequence[Part], sections: Sequence[Section]) -> bool:
    new, old = (
        set(pairs(plain("".join(each.title + each.body for each in version[1:] or version))))
        for version in (parts, sections)
    )
    return len(new & old) >= ALIKE * len(new | old)


def _precedes(label: str, other: str) -> bool:
    """A/1 precedes B/0, and 1.9 precedes 1.10. Labels of different shapes have no order."""
    first, second = (
        [numeral_value(part) if re.fullmatch(rf"\d+|{NUMERAL}", part) else part for part in re.findall(r"\d+|\w", text)]
        for text in (fold(label), fold(other))
    )
    return bool(first) and all(type(a) is type(b) for a, b in zip(first, second, strict=False)) and first < second


def _owner(reading: DocumentContents) -> Department | None:
    """The department that the cover names, itself or through one of its people; else the first with a duty.

    Where that one is not among the site's, there is none: the next would be a wrong guess.
    """
    departments = list(Department.objects.all())
    people = list(User.objects.exclude(department=None).select_related("department"))
    duties = next((text for part, text in _wholes(reading.parts) if re.fullmatch(DUTIES, plain(part.title))), "")
    named, before = NameMatcher[Department | User]([*departments, *people]).first_in(reading.owner)
    if not named:
        named, before = NameMatcher(departments).first_in(duties)
    if A_DEPARTMENT.search(before):
        return None
    return named.department if isinstance(named, User) else named


def _wholes(parts: Sequence[Part]) -> Iterator[tuple[Part, str]]:
    """Each part, with its words and those of all under it."""
    for start, part in enumerate(parts):
        end = start + 1
        while end < len(parts) and parts[end].level > part.level:
            end += 1
        yield part, "".join(each.title + each.body for each in parts[start:end])


def _store_sections(revision: Revision, parts: Sequence[Part]) -> None:
    sections = Section.objects.bulk_create(
        Section(
            revision=revision,
            position=position,
            level=part.level,
            number=part.number,
            title=part.title,
            body=part.body,
            page=part.page,
            digest=hashlib.sha256("".join(text.split()).encode()).hexdigest()[:32],
        )
        for position, (part, text) in enumerate(_wholes(parts))
    )
    found = []
    for section in sections:
        for mention in {(each.family, each.year): each for each in mentions.codes(mentions.text_of(section))}.values():
            mention.section = section
            found.append(mention)
    Mention.objects.bulk_create(found)


@transaction.atomic
def make_current(revision: Revision, by: User) -> None:
    require(by.can_manage)
    document = history.locked(revision.document)
    if earlier := document.revisions.filter(is_current=True).exclude(pk=revision.pk).first():
        history.update(earlier, by, on=document, is_current=False)
        mirror.mirror(earlier)
        history.update(revision, by, on=document, is_current=True)
        history.update(revision.document, by, **_renamed(earlier, revision))
    else:
        revision.is_current = True
        revision.save(update_fields=["is_current"])
    history.claim(revision.document, None)  # whatever was made from the document is now out of date
    mirror.mirror(revision)


def _renamed(earlier: Revision, revision: Revision) -> dict[str, Any]:
    """The code and title that are new on the cover. Where the cover says what it said, a person's correction stays."""
    before, now = (front_of(list(each.sections.all()[:2])) for each in (earlier, revision))
    named = zip(("code", "title"), identify(before, ""), identify(now, ""), strict=False)
    return {name: new for name, old, new in named if new and plain(new) != plain(old)}


@transaction.atomic
def edit(document: Document, by: User, *, label: str, version: int | None = None, **values: Any) -> Document:
    require(by.can_manage)
    if not history.update(document, by, version=version, **values) and label != document.current.label:
        history.claim(document, version)
    current = document.current
    history.update(current, by, on=document, label=label)
    mirror.mirror(current)
    return document


@transaction.atomic
def set_owners(owners: Mapping[Document, Department], by: User) -> None:
    require(by.can_manage)
    for document, owner in owners.items():
        history.update(document, by, owner=owner)


@transaction.atomic
def delete(document: Document, by: User) -> None:
    require(by.can_manage)
    for revision in document.revisions.all():
        _let_go(revision)
    history.delete(document, by)


@transaction.atomic
def delete_revision(revision: Revision, by: User) -> None:
    """If it was the current one, the highest of the others takes its place."""
    require(by.can_manage)
    document = history.locked(revision.document)
    if not (others := list(document.revisions.exclude(pk=revision.pk))):
        raise Refusal(_("This is the only version. Delete the document instead."))
    if not others[0].is_current:  # the last upload may have been an earlier version
        make_current(reduce(lambda best, each: each if _precedes(best.label, each.label) else best, others), by)
    _let_go(revision)
    history.delete(revision, by, on=document)


def _let_go(revision: Revision) -> None:
    citing.drop_orphans(revision)
    mirror.forget(revision)
    storage.release(str(revision.file))
