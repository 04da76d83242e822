from importlib import import_module
from types import ModuleType

from django.apps import apps
from django.utils.module_loading import module_has_submodule


def modules_named(name: str) -> list[ModuleType]:
    """The module of this name from each room that has one."""
    rooms = [
        config
        for config in apps.get_app_configs()
        if config.name.startswith(("audits.", "ems")) and config.label != "common"
    ]
    return [import_module(f"{room.name}.{name}") for room in rooms if module_has_submodule(room.module, name)]
