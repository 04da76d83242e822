"""A firm's own form codes, versions and templates."""

from django.core.files import File
from django.db import transaction

from audits.accounts.models import User
from audits.common import history, storage
from audits.common.errors import Refusal, require
from audits.reports.models import FormSetting, Template
from audits.reports.registry import PrintedForm
from audits.reports.word import templates


def save_setting(form: PrintedForm, by: User, *, code: str, revision: str, version: int | None = None) -> None:
    require(by.can_manage)
    history.update(stored_setting(form), by, version=version, code=code, revision=revision)


def set_template(form: PrintedForm, by: User, *, language: str, file: File, version: int | None = None) -> None:
    """`version` is that of the form's setting, which every change of a template raises."""
    require(by.can_manage)
    try:
        templates.check(form, file.read(templates.MAX_BYTES + 1))
    except Refusal as refusal:
        raise Refusal(refusal, "file") from refusal
    name = storage.store(file)
    with transaction.atomic():
        remove_template(form, by, language=language, version=version)
        setting = stored_setting(form)
        template = Template(setting=setting, language=language, file=name, filename=(file.name or "")[-255:])
        history.create(template, by, on=setting)


@transaction.atomic
def remove_template(form: PrintedForm, by: User, *, language: str, version: int | None = None) -> None:
    require(by.can_manage)
    setting = stored_setting(form)
    history.claim(setting, version)
    for template in setting.templates.filter(language=language):
        history.delete(template, by, on=setting)
        storage.release(str(template.file))


def stored_setting(form: PrintedForm) -> FormSetting:
    return FormSetting.objects.get_or_create(key=form.key, defaults={"code": form.code})[0]
