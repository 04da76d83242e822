from dataclasses import dataclass
from datetime import timedelta

from django.contrib.auth.hashers import make_password
from django.utils import timezone

from audits.accounts.models import Department, Role, User
from tests.support import PASSWORD


@dataclass
class Cast:
    """The auditors work in `office`; `member` heads `workshop`, and `outsider` heads `store`."""

    workshop: Department
    store: Department
    office: Department
    admin: User
    manager: User
    auditor: User
    second_auditor: User
    member: User
    outsider: User
    guest: User


def create_cast():
    password = make_password(PASSWORD)
    workshop, store, office = (Department.objects.create(name=name) for name in ("喷涂车间", "仓库", "安环部"))

    def person(username, role, department=None, **more):
        name = username.replace("_", " ").title()
        return User.objects.create(
            username=username, name=name, password=password, role=role, department=department, **more
        )

    people = [
        person("admin", Role.ADMIN),
        person("manager", Role.MANAGER),
        person("auditor", Role.AUDITOR, office),
        person("second_auditor", Role.AUDITOR, office),
        person("member", Role.MEMBER, workshop),
        person("outsider", Role.MEMBER, store),
        person("guest", Role.GUEST, access_until=timezone.localdate() + timedelta(days=7)),
    ]
    cast = Cast(workshop, store, office, *people)
    for department, head in ((workshop, cast.member), (store, cast.outsider)):
        department.head = head
        department.save()
    return cast
