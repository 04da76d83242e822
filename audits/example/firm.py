"""The example factory's people, and the tools that each room's `build(firm)` makes its records with."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta

import time_machine
from django.core.files.base import ContentFile
from django.utils import timezone

from audits.accounts.models import Department, Organisation, Role, User
from audits.common import history
from audits.common.language import short_language
from audits.example.models import FIRM_NAME
from audits.standards.models import Standard

DEPARTMENTS = {
    "management": ("管理层", "Top management"),
    "ehs": ("安环部", "EHS"),
    "painting": ("喷涂车间", "Paint shop"),
    "machining": ("机加工车间", "Machine shop"),
    "store": ("仓储部", "Warehouse"),
    "office": ("行政采购部", "Administration and purchasing"),
}
YEARS = 10  # copies after the first are spread over this many earlier years


def say(chinese: str, english: str) -> str:
    return chinese if short_language() == "zh" else english


@dataclass
class Firm:
    """Its people have no password, so nobody can sign in as one of them."""

    departments: dict[str, Department]  # by the keys of DEPARTMENTS
    heads: dict[str, User]
    manager: User
    auditors: list[User]  # the first works in `ehs`, the second in `office`
    today: date = field(default_factory=timezone.localdate)
    copy: int = 0  # from 0; what a firm has only once is built in copy 0

    @property
    def standard(self) -> Standard:
        return Standard.objects.by_code("ISO 14001:2015")

    def day(self, days_ago: int) -> date:
        """A day of this copy's year, which for copy 0 ends today. A negative number is a day to come."""
        return self.today - timedelta(days=days_ago + 365 * (self.copy % YEARS))

    @contextmanager
    def on(self, days_ago: int) -> Iterator[date]:
        """Act as on that day, so that the product's own functions date what they record."""
        day = self.day(days_ago)
        moment = timezone.make_aware(datetime.combine(day, time(10)))
        with time_machine.travel(min(moment, timezone.now()).timestamp()):
            yield day

    def photo(self, name: str) -> ContentFile:
        """A drawing of three drums, standing in for a photograph."""
        from PIL import Image, ImageDraw

        image = Image.new("RGB", (640, 480), "#d9dedb")
        pen = ImageDraw.Draw(image)
        pen.rectangle((0, 340, 640, 480), "#6f9483")
        for place in range(3):
            left = 70 + 175 * place
            pen.rounded_rectangle((left, 150, left + 150, 400), 18, "#2f5f9b")
            if place != sum(name.encode()) % 4:
                pen.rectangle((left + 45, 235, left + 105, 300), "#f2a33a")
        data = io.BytesIO()
        image.save(data, "JPEG")
        return ContentFile(data.getvalue(), f"{name}.jpg")


def create_firm() -> Firm:
    if not (organisation := Organisation.current()).name:
        history.update(organisation, None, name=say(*FIRM_NAME))
    mark = say("（示例）", " (example)")
    departments = {key: history.create(Department(name=say(*names) + mark), None) for key, names in DEPARTMENTS.items()}

    def person(username: str, name: str, role: Role, department: str, **values: object) -> User:
        user = User(username=f"example-{username}", name=name, role=role, department=departments[department], **values)
        user.set_unusable_password()
        return history.create(user, None)

    heads = {}
    for key, names in DEPARTMENTS.items():
        title = (
            say("总经理", "General manager") if key == "management" else say(f"{names[0]}负责人", f"Head of {names[1]}")
        )
        heads[key] = person(key, title, Role.MEMBER, key)
        history.update(departments[key], None, head=heads[key])
    qualified = {
        "qualification": say("环境管理体系内审员", "EMS internal auditor"),
        "qualified_until": timezone.localdate() + timedelta(days=500),
    }
    auditors = [
        person("auditor-a", say("内审员甲", "Auditor A"), Role.AUDITOR, "ehs", **qualified),
        person("auditor-b", say("内审员乙", "Auditor B"), Role.AUDITOR, "office", **qualified),
    ]
    manager = person("manager", say("管理者代表", "Management representative"), Role.MANAGER, "management", **qualified)
    return Firm(departments, heads, manager, auditors)
