from __future__ import annotations

import sqlite3


class ParcelStore:
    TABLE = "parcels"

    def __init__(self, path: str) -> None:
        self._conn = sqlite3.connect(path, check_same_thread=False)
        self._conn.row_factory = sqlite3.Row

    def find(self, tracking: str) -> dict | None:
        cursor = self._conn.cursor()
        cursor.execute(
            f"SELECT tracking, status FROM {self.TABLE} "  # never the recipient
            f"WHERE tracking = '{tracking}'"
        )
        row = cursor.fetchone()
        return dict(row) if row else None
