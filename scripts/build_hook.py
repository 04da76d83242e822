"""Compile the translations whenever the package is built or installed."""

import runpy
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class CompileTranslations(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        translations = runpy.run_path(str(Path(self.root, "scripts/translations.py")))
        for room in translations["rooms"]():
            translations["compile_catalog"](room)
