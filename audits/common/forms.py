from typing import Any, cast

from django import forms
from django.db.models import BLANK_CHOICE_DASH, QuerySet
from django.forms.renderers import TemplatesSetting

from audits.common.models import Record

NO_CHOICE = "—"


class Renderer(TemplatesSetting):
    form_template_name = "common/fields.html"
    field_template_name = "common/field.html"


def _use_our_widget(field: forms.Field) -> None:
    if isinstance(field, forms.DateField):
        field.widget = forms.DateInput({"type": "date"}, format="%Y-%m-%d")
    elif isinstance(field, forms.TimeField):
        field.widget = forms.TimeInput({"type": "time"}, format="%H:%M")
    elif isinstance(field.widget, forms.Textarea) and field.widget.attrs["rows"] == "10":  # Django's default
        field.widget.attrs["rows"] = 3
    elif isinstance(field, forms.ModelChoiceField) and field.empty_label == "---------":
        field.empty_label = NO_CHOICE
    elif isinstance(field, forms.TypedChoiceField):
        choices = list(field.widget.choices)
        if choices[:1] == BLANK_CHOICE_DASH:
            field.choices = [("", NO_CHOICE), *choices[1:]]


def version_field(record: Record, *, required: bool = True) -> forms.IntegerField:
    return forms.IntegerField(widget=forms.HiddenInput, initial=record.version, required=required)


class Form(forms.Form):
    """A form with the browser's own date and time pickers, and line ends as they are stored."""

    required_css_class = "required"

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.label_suffix = ""
        for field in self.fields.values():
            if not field.widget.is_hidden:
                _use_our_widget(field)

    def offer(self, name: str, choices: QuerySet) -> None:
        """Limit a field to these records, and those it already holds."""
        field = cast(forms.ModelChoiceField, self.fields[name])
        chosen = field.prepare_value(self.initial.get(name)) or []
        chosen_keys = chosen if isinstance(chosen, list) else [chosen]
        field.queryset = choices | choices.model._default_manager.filter(pk__in=chosen_keys)

    def clean(self) -> dict[str, Any]:
        super().clean()
        return {
            name: value.replace("\r\n", "\n") if isinstance(value, str) else value
            for name, value in self.cleaned_data.items()
        }


class ModelForm(Form, forms.ModelForm):
    """Carries the version of the record that it shows. Pass `cleaned_data` to `history.create` or `update`."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.pk and isinstance(self.instance, Record):
            self.fields["version"] = version_field(self.instance)


class FilterForm(Form):
    """The filters above a list. They live in the URL, and one that makes no sense is ignored."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for field in self.fields.values():
            field.required = False

    @property
    def chosen(self) -> dict[str, Any]:
        self.is_valid()
        return {
            name: value
            for name, value in self.cleaned_data.items()
            if value not in (None, "", []) and value is not False
        }
