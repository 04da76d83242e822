"""A form's data as JSON, and back. Records become their names, which is what keeps a name as it was."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from django.db.models import Model

from audits.reports.charts import Chart
from audits.reports.values import Matrix, NamedRecords, Picture, PrintedLink, Rich, plain

KIND = "@kind"  # marks an object that is not a row of plain data


class KeptData(dict[str, Any]):
    def __missing__(self, key: str) -> str:
        """A field that the form gained after its data were kept is empty."""
        return ""


def to_json(value: object) -> Any:
    if value is None or isinstance(value, bool | int):
        return value
    if isinstance(value, Mapping):
        return {key: to_json(member) for key, member in value.items()}
    if isinstance(value, list | tuple):
        return [to_json(member) for member in value]
    if isinstance(value, PrintedLink):
        return {KIND: "link", "text": plain(value.text), "url": value.url}
    if isinstance(value, Rich):
        return {KIND: "rich", "pieces": to_json(value.pieces)}
    if isinstance(value, Picture):
        return {KIND: "picture", **asdict(value)}
    if isinstance(value, Matrix):
        heat = [[row, column, level] for (row, column), level in value.heat.items() if level]
        return {KIND: "matrix", **to_json(vars(value) | {"heat": heat})}
    if isinstance(value, Chart):
        raise TypeError("A form with a chart must be issued, not kept: declare it with `frozen`.")
    return plain(value)


def from_json(stored: Any) -> Any:
    if isinstance(stored, list):
        return [from_json(member) for member in stored]
    if not isinstance(stored, dict):
        return stored
    members = {key: from_json(member) for key, member in stored.items() if key != KIND}
    match stored.get(KIND):
        case "link":
            return PrintedLink(**members)
        case "rich":
            return Rich(**members)
        case "picture":
            return Picture(**members)
        case "matrix":
            members["heat"] = {(row, column): level for row, column, level in members["heat"]}
            return Matrix(**members)
    return KeptData(members)


def names_in(value: object) -> dict[str, str]:
    """The name of each record in the data, such as a person's."""
    if isinstance(value, Model):
        return {_identity(value): str(value)}
    if isinstance(value, Mapping):
        return names_in(list(value.values()))
    if isinstance(value, NamedRecords):
        return names_in(list(value.records))
    if isinstance(value, list):
        return {identity: name for member in value for identity, name in names_in(member).items()}
    return {}


def with_names(value: object, names: Mapping[str, str]) -> object:
    """The data, with each record that `names` knows replaced by that name."""
    if isinstance(value, Model):
        return names.get(_identity(value), value)
    if isinstance(value, Mapping):
        return {key: with_names(member, names) for key, member in value.items()}
    if isinstance(value, NamedRecords):
        return NamedRecords([with_names(record, names) for record in value.records])
    if isinstance(value, list):
        return [with_names(member, names) for member in value]
    return value


def _identity(record: Model) -> str:
    return f"{record._meta.label_lower} {record.pk}"
