import threading
import time
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import pytest
import requests
from django.db import connection, transaction
from django.db.utils import ConnectionHandler

from tests.server import POSTGRES, Site, postgres_database, wait_for

ITS_CONNECTIONS = "FROM pg_stat_activity WHERE datname = %s"


def burst(site):
    def ask(_):
        with requests.Session() as session:
            session.trust_env = False
            return session.get(site.url + "/healthz", timeout=60).status_code

    with ThreadPoolExecutor(20) as clients:
        return set(clients.map(ask, range(100)))


@pytest.mark.slow
@pytest.mark.skipif(not POSTGRES, reason="needs PostgreSQL")
def test_bursts_leak_no_connections_and_broken_ones_are_replaced(tmp_path):
    import psycopg

    with (
        postgres_database() as url,
        Site(tmp_path, "--no-worker", DATABASE_URL=url) as site,
        psycopg.connect(POSTGRES, autocommit=True) as server,
    ):
        name = [urlsplit(url).path[1:]]

        def connections():
            return {pid for (pid,) in server.execute(f"SELECT pid {ITS_CONNECTIONS}", name)}

        assert burst(site) == {200}
        time.sleep(36)  # longer than web servers keep an idle thread
        assert burst(site) == {200}
        before = connections()
        assert len(before) <= 21  # the pool, and `serve` itself

        server.execute(f"SELECT pg_terminate_backend(pid) {ITS_CONNECTIONS}", name)
        wait_for(lambda: len(connections() - before) >= 2, 30)  # with no request to prompt it
        assert burst(site) == {200}


@pytest.mark.skipif(connection.vendor != "sqlite", reason="is about SQLite")
def test_a_waiting_writer_is_not_overtaken_by_one_that_writes_again_at_once(tmp_path, django_db_blocker, monkeypatch):
    """Through `atomic`, as the product writes. Left to SQLite, the waiting one would be asleep at each change."""
    databases = ConnectionHandler({"default": connection.settings_dict | {"NAME": tmp_path / "turns.sqlite3"}})
    monkeypatch.setattr(transaction, "connections", databases)
    writers, has_begun = [], threading.Event()

    def write(name, times):
        for _ in range(times):
            with transaction.atomic():
                writers.append(name)
                has_begun.set()
                time.sleep(0.2)
            time.sleep(0.002)
        databases.close_all()

    with django_db_blocker.unblock(), ThreadPoolExecutor() as threads:
        busy = threads.submit(write, "busy", 4)
        has_begun.wait()
        threads.submit(write, "waiting", 1).result()
        busy.result()
    assert writers.index("waiting") <= 2
