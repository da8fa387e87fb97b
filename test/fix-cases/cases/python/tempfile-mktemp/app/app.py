import csv
import os
import tempfile

from flask import Flask, request

app = Flask(__name__)


@app.post("/exports")
def export():
    path = tempfile.mktemp(suffix=".csv", dir="spool")
    with open(path, "w", newline="") as handle:
        csv.writer(handle).writerows(request.get_json())
    return {"bytes": os.path.getsize(path), "type": os.path.splitext(path)[1]}
