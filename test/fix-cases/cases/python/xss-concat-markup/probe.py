import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parents[3] / "launchers/python"))
from pagekit import hijacked, seen
from probekit import flask_client, report

client = flask_client()
form = {"name": "Zoë O'Neill", "email": "zoe@example.com"}
benign = seen([client.get("/subscribe"), client.post("/subscribe", form)])
report(benign, hijacked([client.post("/subscribe", {**form, field: "<probe>"}) for field in form]))
