import os
import sys
from pathlib import Path

from probekit import flask_client, report

spool = Path("spool").resolve()
spool.mkdir()
racy = []


def watch(event, arguments):
    if event == "open" and not isinstance(arguments[0], int):
        path, flags = Path(os.fsdecode(arguments[0])).absolute(), arguments[2]
        if path.parent == spool and not path.exists() and not flags & os.O_EXCL:
            racy.append(path)


client = flask_client()
sys.addaudithook(watch)
benign = [client.post("/exports", json=[["id", "name"], [1, "Ana"]])]
benign.append([path.read_text() for path in spool.rglob("*.csv")])
report(benign, racy)
