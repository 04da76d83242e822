"""A person's corrections to what was extracted. The next import keeps them, unless the person says otherwise."""

from typing import Any

from django.apps import apps
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from audits.accounts.models import User
from audits.common import history, storage
from audits.common.errors import Refusal, require
from audits.common.models import Change
from audits.standards.filling import PLACE, WORDING
from audits.standards.importing import check_code
from audits.standards.models import Clause, Question, Standard
from audits.standards.outlines.install import install_outlines
from audits.standards.tree import rearrange
from audits.text.clause_numbers import tidy


@transaction.atomic
def edit_clause(clause: Clause, by: User, **values: Any) -> Clause:
    """Change number, title, text, kind or page. Saving also says that a person has checked it."""
    standard = _lock_standard_of(clause, by)
    stored = history.locked(clause)
    if "number" in values:
        values["number"] = tidy(values["number"])
    if values.get("page", stored.page) != stored.page:
        values |= {"boxes": [], "last_page": _checked_page(values["page"], standard)}
    renumbered = values.get("number", stored.number) != stored.number
    if renumbered:
        values["translations"] = standard.translations_of(values["number"])
    elif values.get("title", stored.title) != stored.title and not stored.page:
        values["translations"] = {}  # on a bare outline, the new title is meant for every reader
    is_changed = any(getattr(stored, name) != value for name, value in values.items() if name != "version")
    if is_changed or stored.doubtful:
        history.update(clause, by, edited=True, doubtful=False, **values)
    if renumbered and (empty := _empty_outline_clause(standard, clause.number, besides=clause)):
        read = {name: getattr(clause, name) for name in [*WORDING, *PLACE, "as_read", "position", "parent"]}
        history.update(empty, by, edited=True, **read)
        clause.as_read = ""  # its text moves to the outline's clause, so it does not count as dropped
        delete_clause(clause, by)
        return empty
    if renumbered:
        rearrange(list(standard.clauses.all()))
    return clause


def _empty_outline_clause(standard: Standard, number: str, besides: Clause) -> Clause | None:
    """The outline's empty row for a number, which records may already cite."""
    return standard.clauses.filter(number=number, page=None, body="").exclude(number="").exclude(pk=besides.pk).first()


@transaction.atomic
def add_clause(after: Clause, by: User, *, number: str, page: int | None = None, **values: Any) -> Clause:
    standard = _lock_standard_of(after, by)
    clauses = list(standard.clauses.all())
    number = tidy(number)
    if empty := _empty_outline_clause(standard, number, besides=after):
        clauses.remove(empty)
    clause = empty or Clause(standard=standard, parent=after.parent, kind=after.kind)
    values |= {"number": number, "page": page, "last_page": _checked_page(page, standard), "edited": True}
    history.save(clause, by, **values)
    clauses.insert(clauses.index(after) + 1, clause)
    rearrange(clauses)
    return clause


@transaction.atomic
def split_clause(clause: Clause, by: User, *, kept: str, version: int | None = None, **values: Any) -> Clause:
    """The clause keeps the text `kept`; the rest becomes a new clause after it."""
    edit_clause(clause, by, body=kept, version=version)
    added = add_clause(clause, by, **values)
    # Where the two meet on the page is not known, so both keep the place.
    added.boxes, added.last_page = [box for box in clause.boxes if box[0] >= (added.page or 0)], clause.last_page
    added.save(update_fields=["boxes", "last_page"])
    _copy_links(clause, added)
    return added


def _copy_links(clause: Clause, added: Clause) -> None:
    """What applied to the whole text, such as a department's duty, applies to both halves.

    A model asks for this with `follows_split = True`, and has a `clause` field.
    """
    for model in apps.get_models():
        if getattr(model, "follows_split", False):
            for row in model._default_manager.filter(clause=clause).values():
                del row["id"], row["clause_id"]
                model._default_manager.get_or_create(clause=added, **row)


@transaction.atomic
def merge_into_previous(clause: Clause, by: User) -> Clause:
    """For something taken for a clause that is really the text of the one before."""
    standard = _lock_standard_of(clause, by)
    clause = history.locked(clause)
    if not (previous := standard.clauses.filter(position__lt=clause.position).last()):
        raise Refusal(_("There is no earlier clause to merge into."))
    heading = f"{clause.number} {clause.title}".strip()
    separator = "\n" if clause.title else " "
    as_text = (heading + separator + clause.body).strip()
    body = f"{previous.body}\n{as_text}".strip()
    place = {"boxes": previous.boxes + clause.boxes, "last_page": clause.last_page or previous.last_page}
    history.update(previous, by, body=body, edited=True, **place)
    previous.questions.add(*clause.questions.all())
    delete_clause(clause, by)
    return previous


@transaction.atomic
def delete_clause(clause: Clause, by: User) -> None:
    standard = _lock_standard_of(clause, by)
    _check_no_own_questions(Question.objects.filter(clauses=clause), standard.clauses.filter(pk=clause.pk))
    if clause.as_read:
        standard.dropped[clause.as_read] = str(clause)
        standard.save(update_fields=["dropped"])
    rearrange(list(standard.clauses.exclude(pk=clause.pk)))
    history.delete(clause, by, on=standard)
    Question.objects.filter(clauses=None).delete()


@transaction.atomic
def edit_standard(standard: Standard, by: User, *, code: str, **values: Any) -> Standard:
    require(by.can_manage)
    check_code(code, standard)
    if not standard.file and values.get("title") not in (None, history.locked(standard).title):
        values["translations"] = {}  # as for an outline's clause
    return history.save(standard, by, code=code, **values)


def delete_standard(standard: Standard, by: User) -> None:
    """If it is a shipped outline, that is installed again, without text."""
    require(by.can_manage)
    with transaction.atomic():
        _check_no_own_questions(Question.objects.filter(clauses__standard=standard), standard.clauses.all())
        history.delete(standard, by)
        Question.objects.filter(clauses=None).delete()
        install_outlines()
    if standard.file:
        storage.release(str(standard.file))


def _check_no_own_questions(questions: QuerySet[Question], going: QuerySet[Clause]) -> None:
    """Shipped questions go with their clauses, but not one that a person wrote or changed and that cites no other."""
    touched = Change.objects.filter(model=Question._meta.label_lower).values("record_id")
    for question in questions.filter(pk__in=touched):
        if not question.clauses.exclude(pk__in=going).exists():
            raise Refusal(
                _("Your own question “%(question)s” cites it. Move or delete that first.") % {"question": question}
            )


def save_question(question: Question, by: User, **values: Any) -> None:
    require(by.can_audit)
    if not (values.get("text_zh") or values.get("text_en")):
        raise Refusal(_("Write the question in at least one language."), "text_zh")
    history.save(question, by, **values)


def delete_question(question: Question, by: User) -> None:
    require(by.can_audit)
    history.delete(question, by)


def _lock_standard_of(clause: Clause, by: User) -> Standard:
    require(by.can_manage)
    return history.locked(clause.standard)


def _checked_page(page: int | None, standard: Standard) -> int | None:
    if page is not None and not 1 <= page <= standard.pages:
        raise Refusal(_("The PDF has %(pages)s pages.") % {"pages": standard.pages}, "page")
    return page
