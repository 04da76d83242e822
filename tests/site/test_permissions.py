"""Every route against every role. A route without a row fails."""

from importlib import import_module

import pytest
from django.db import transaction
from django.test import Client
from django.urls import URLResolver, get_resolver, reverse

from tests.routes import ANYONE


def route_names(patterns, namespace=""):
    for pattern in patterns:
        if isinstance(pattern, URLResolver):
            yield from route_names(pattern.url_patterns, f"{pattern.namespace}:" if pattern.namespace else namespace)
        else:
            yield f"{namespace}{pattern.name}"


def room_of(name):
    return name.partition(":")[0] if ":" in name else "site"


NAMES = set(route_names(get_resolver().url_patterns))


def outcome(response):
    if response.status_code in (401, 403, 404) or response.get("Location", "").startswith("/account/login/?next="):
        return "refused"
    return "let in" if response.status_code < 500 and response.status_code != 405 else response.status_code


@pytest.mark.parametrize("room", sorted(set(map(room_of, NAMES))))
def test_each_role_reaches_what_the_table_says(room, cast):
    rows = import_module(f"tests.{room}.routes").routes(cast)
    assert {row.name for row in rows} == {name for name in NAMES if room_of(name) == room}

    wrong = []
    for role in sorted(ANYONE):
        client = Client()
        if role != "anonymous":
            client.force_login(getattr(cast, role))
        cookies = client.cookies.output(attrs=[], header="", sep=";")
        for row in rows:
            assert row.get is not None or row.post is not None
            for method, allowed in (("get", row.get), ("post", row.post)):
                if allowed is None:
                    continue
                data = {name: value() if callable(value) else value for name, value in row.data.items()}
                encoding = {"content_type": "application/json"} if row.json and method == "post" else {}
                with transaction.atomic():
                    client.cookies.load(cookies)
                    got = outcome(getattr(client, method)(reverse(row.name, args=row.args), data, **encoding))
                    transaction.set_rollback(True)
                if got != ("let in" if role in allowed else "refused"):
                    wrong.append(f"{role} {method} {row.name}: {got}")
    assert not wrong, "\n".join(wrong)
