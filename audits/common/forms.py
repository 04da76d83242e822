from typing import Any

from django import forms
from django.db.models import BLANK_CHOICE_DASH, QuerySet
from django.forms.renderers import TemplatesSetting


class Renderer(TemplatesSetting):
    form_template_name = "common/fields.html"
    field_template_name = "common/field.html"


class Form(forms.Form):
    """A form with the browser's own date and time pickers, and line ends as they are stored."""

    required_css_class = "required"

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.label_suffix = ""
        for field in self.fields.values():
            if field.widget.is_hidden:
                continue
            if type(field.widget) is forms.Select:
                field.widget.template_name = "common/select.html"
            elif type(field.widget) in (forms.RadioSelect, forms.CheckboxSelectMultiple):
                field.widget.template_name = "common/choices.html"
            if isinstance(field, forms.DateField):
                field.widget = forms.DateInput({"type": "date"}, format="%Y-%m-%d")
            elif isinstance(field, forms.TimeField):
                field.widget = forms.TimeInput({"type": "time"}, format="%H:%M")
            elif isinstance(field.widget, forms.Textarea) and field.widget.attrs["rows"] == "10":
                field.widget.attrs["rows"] = 3
            elif isinstance(field, forms.ModelChoiceField) and field.empty_label == "---------":
                field.empty_label = "—"
            elif isinstance(field, forms.TypedChoiceField) and BLANK_CHOICE_DASH[0] in (
                choices := field.widget.choices
            ):
                field.choices = [("", "—"), *list(choices)[1:]]

    def offer(self, name: str, choices: QuerySet) -> None:
        """Limit a field to these records, and those it already holds."""
        field: Any = self.fields[name]
        held = field.prepare_value(self.initial.get(name)) or []
        held = held if isinstance(held, list) else [held]
        field.queryset = choices | choices.model._default_manager.filter(pk__in=held)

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
        if self.instance.pk and hasattr(self.instance, "version"):
            self.fields["version"] = forms.IntegerField(widget=forms.HiddenInput, initial=self.instance.version)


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
