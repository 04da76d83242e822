from argparse import ArgumentParser
from typing import Any

from django.utils import translation
from django.utils.translation import gettext as _

from audits.common import commands
from audits.common.errors import Refusal
from audits.example import company, removal
from audits.example.models import check_no_example


class Command(commands.Command):
    help = "Add an example factory with a year's records, or remove it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--scale", type=int, default=1, metavar="N", help="N times the records")
        parser.add_argument("--language", choices=["zh", "en"], default="zh")
        parser.add_argument("--remove", action="store_true")

    def handle(self, *args: Any, scale: int, language: str, remove: bool, **options: Any) -> None:
        if remove:
            self.stdout.write(removal.outcome(removal.remove()))
            return
        if not 1 <= scale <= 1000:
            raise Refusal(_("The scale must be from 1 to 1000."))
        check_no_example()
        with translation.override(translation.get_supported_language_variant(language)):
            company.build(scale)
        self.stdout.write(_("The example company is ready."))
