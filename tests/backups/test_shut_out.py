"""A restore does not let back in those who were shut out after the backup."""

import json

import pytest

from tests.backups.sites import contents, lose_database

SHUT_OUT = """
import datetime
from allauth.mfa.totp.internal.auth import TOTP
from audits.accounts import people
from audits.accounts.models import User
from audits.api.tokens import revoke_token
users = {user.username: user for user in User.objects.all()}
admin = users["admin"]
people.save_user(users["member"], admin, is_active=False, username="member-left")
people.save_user(users["guest"], admin, access_until=datetime.date(2020, 1, 1))
people.save_user(users["manager"], admin, role="member", password="a-new-secret-9", reset_sign_in=True)
revoke_token(users["auditor"].tokens.get())
TOTP.activate(users["outsider"], "JBSWY3DPEHPK3PXP")
"""
WHO_GETS_IN = """
import json
from django.test import Client
from audits.accounts.models import User
from tests.support import PASSWORD
def sign_in(name, password=PASSWORD):
    answer = Client(headers={"Host": "localhost"}).post("/account/login/", {"login": name, "password": password})
    return answer.get("Location", "wrong password")
found = {name: sign_in(name) for name in ("auditor", "member", "guest", "manager", "outsider")}
found["manager, new password"] = sign_in("manager", "a-new-secret-9")
found["manager's role"] = User.objects.get(username="manager").role
script = Client(headers={"Host": "localhost", "Authorization": "Bearer a token"})
found["token"] = script.get("/api/standards").status_code
print(json.dumps(found))
"""
NEW_ADMINISTRATOR = """
import datetime
from audits.accounts import people
from audits.accounts.models import User
from audits.api.tokens import issue_token
admin, manager = (User.objects.get(username=name) for name in ("admin", "manager"))
people.save_user(manager, admin, role="admin")
people.save_user(admin, manager, %s)
issue_token(manager, "made after the backup")
"""


@pytest.mark.parametrize(
    "is_lost", [pytest.param(False, marks=pytest.mark.slow), True], ids=["database sound", "database lost"]
)
def test_leavers_old_passwords_and_revoked_tokens_stay_out(copy, original, is_lost):
    copy.python(SHUT_OUT)
    if is_lost:
        lose_database(copy)
    told = json.loads(copy.run("restore", original[0], "--json"))
    assert told["access_kept"] == ["auditor", "guest", "manager", "member", "outsider"]
    assert copy.python(WHO_GETS_IN) == {
        "auditor": "/",
        "member": "/account/inactive/",
        "guest": "/account/inactive/",
        "manager": "wrong password",
        "manager, new password": "/",
        "manager's role": "member",
        "outsider": "/account/login/code/",
        "token": 401,
    }


@pytest.mark.slow
@pytest.mark.parametrize("ending", ["is_active=False", "access_until=datetime.date(2020, 1, 1)"])
def test_a_restore_that_leaves_no_administrator_offers_to_make_one_and_can_be_undone(copy, original, ending):
    copy.python(NEW_ADMINISTRATOR % ending)
    later = contents(copy)
    kept = json.loads(copy.run("restore", original[0], "--json"))["kept"]
    copy.start()
    assert "/setup/" in copy.console
    copy.kill()
    copy.run("restore", kept)
    assert contents(copy) == later


def test_on_another_machine_it_says_that_it_cannot_know(empty, original):
    assert "Deactivate anyone who has left" in empty.run("restore", original[0])
