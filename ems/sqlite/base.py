"""Django's SQLite backend, with the threads of a process queueing to write.

Left to SQLite, a waiting writer sleeps for longer and longer, while newcomers overtake it.
"""

import threading

from django.db.backends.sqlite3 import base

_turn = threading.Lock()


class DatabaseWrapper(base.DatabaseWrapper):
    has_turn = False

    def _start_transaction_under_autocommit(self) -> None:
        self.has_turn = _turn.acquire(timeout=self.settings_dict["OPTIONS"]["timeout"])
        try:
            super()._start_transaction_under_autocommit()  # type: ignore[misc]
        except BaseException:
            self._pass_turn()
            raise

    def commit(self) -> None:
        super().commit()  # if it fails, a rollback follows
        self._pass_turn()

    def rollback(self) -> None:
        try:
            super().rollback()
        finally:
            self._pass_turn()

    def close(self) -> None:
        self._pass_turn()
        super().close()

    def _pass_turn(self) -> None:
        if self.has_turn:
            self.has_turn = False
            _turn.release()
