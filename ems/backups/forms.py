from pathlib import Path
from typing import Any

from django import forms
from django.template.defaultfilters import filesizeformat
from django.utils.translation import gettext_lazy as _

from audits.accounts.forms import OwnPasswordField
from audits.accounts.models import User
from audits.common.forms import Form
from ems.backups import identity, shelf


class ConfirmRestoreForm(Form):
    def __init__(self, *args: Any, user: User) -> None:
        super().__init__(*args)
        self.fields["password"] = OwnPasswordField(user)


class RecoveryForm(Form):
    """Its user has the console's link, and so may name any file on the server."""

    backup = forms.ChoiceField(label=_("Backup"), widget=forms.RadioSelect, required=False)
    file = forms.CharField(
        label=_("A backup in another place"),
        help_text=_("Its full path on the server. If this is filled in, it is the one that is restored."),
        required=False,
    )

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        key = identity.of_data_folder()
        readable = [backup for backup in shelf.own_first(key) if backup.manifest]
        if not readable:
            del self.fields["backup"]
            return
        self.fields["backup"].choices = [(str(each.path), _label(each, key)) for each in readable]  # type: ignore[attr-defined]
        # A version without keys went on backing up the empty database, so the newest may hold nothing.
        own = [each for each in readable if each.belongs_to(key)]
        with_files = [each for each in own if each.manifest and each.manifest.files]
        if proposed := with_files or own:
            self.initial["backup"] = str(proposed[0].path)

    def clean(self) -> dict[str, Any]:
        values = super().clean()
        typed = values.get("file", "").strip('"')  # Windows' "Copy as path" adds quotes
        if not (chosen := typed or values.get("backup")):
            raise forms.ValidationError(_("Choose a backup first."))
        if not Path(chosen).is_file():
            raise forms.ValidationError({"file": _("The server has no such file.")})
        return {"file": Path(chosen).resolve()}


def _label(backup: shelf.Backup, key: str) -> str:
    files = backup.manifest.files if backup.manifest else 0
    parts = [f"{backup.made_at:%Y-%m-%d %H:%M}", backup.occasion.label, filesizeformat(backup.size)]
    parts.append(_("Files: %(count)s") % {"count": files})
    if not backup.belongs_to(key):
        parts.append(_("Of another site"))
    return " · ".join(map(str, parts))
