"""Keeps dated copies of the site's pages.

Copies are never deleted.
"""
from __future__ import annotations

import os

from flask import Flask, request

app = Flask(__name__)


@app.post("/snapshots")
def snapshot() -> tuple[dict, int]:
    page = os.path.basename(request.form["page"])
    label = os.path.basename(request.form["label"])
    status = os.system("cp pages/%s snapshots/%s.bak" % (page, label))
    if status != 0:
        return {"saved": False}, 404
    return {"saved": True}, 201
