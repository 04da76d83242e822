"""Checking that slow work is not done while the database is locked."""

from django.db import connection


def calls_inside_transactions(monkeypatch, name, *modules):
    """A list that gains the arguments of each call of this function made in a transaction other than the test's own."""
    calls, depth, function = [], len(connection.atomic_blocks), getattr(modules[0], name)

    def watched(*arguments):
        if len(connection.atomic_blocks) > depth:
            calls.append(arguments)
        return function(*arguments)

    for module in modules:
        monkeypatch.setattr(module, name, watched)
    return calls
