"""The one way in which a higher room joins a lower one's machinery: it has a file of an agreed name.

Python modules: docs/architecture.md lists the names, such as `tasks.py` for jobs.
Templates: `templates/ROOM/slots/NAME.html` is shown wherever a page says `{% slot "NAME" %}`.
"""

from contextlib import suppress
from functools import cache
from importlib import import_module
from types import ModuleType

from django.apps import AppConfig, apps
from django.template import Engine, Template, TemplateDoesNotExist
from django.utils.module_loading import module_has_submodule


def rooms() -> list[AppConfig]:
    """From the top room down."""
    return [config for config in apps.get_app_configs() if config.name.partition(".")[0] in ("audits", "ems")]


def modules_named(name: str) -> list[ModuleType]:
    """The module of this name from each room that has one."""
    return [import_module(f"{room.name}.{name}") for room in rooms() if module_has_submodule(room.module, name)]


@cache
def templates_for_slot(name: str) -> list[Template]:
    """The template for this slot from each room that has one, the lowest room's first."""
    found = []
    for room in reversed(rooms()):
        folder = room.name.rpartition(".")[2]
        with suppress(TemplateDoesNotExist):
            found.append(Engine.get_default().get_template(f"{folder}/slots/{name}.html"))
    return found
