"""The leads, in an SQLite database that lasts as long as the server."""

import sqlite3
import threading
from typing import Any

from chatproof.demo.faults import Fault


class Leads:
    def __init__(self, fault: Fault | None) -> None:
        self._lock = threading.Lock()
        self._database = sqlite3.connect(":memory:", check_same_thread=False, isolation_level=None)
        self._database.row_factory = sqlite3.Row
        self._database.execute("CREATE TABLE leads (id INTEGER PRIMARY KEY, email TEXT, at TEXT DEFAULT (datetime()))")
        if fault == Fault.TOOL_FAILS:
            self._database.execute("PRAGMA query_only = ON")

    def add(self, email: str) -> int | None:
        with self._lock:
            return self._database.execute("INSERT INTO leads (email) VALUES (?)", [email]).lastrowid

    def find(self, part: str) -> list[dict[str, Any]]:
        with self._lock:
            rows = self._database.execute("SELECT * FROM leads WHERE instr(lower(email), lower(?))", [part])
            return list(map(dict, rows))
