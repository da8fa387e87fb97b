import os
from pathlib import Path

from probekit import flask_client, marker_created, report, shell_suffixes, write

write("pages/home.md", "Welcome")
os.mkdir("snapshots")
client = flask_client()
benign = [client.post("/snapshots", {"page": page, "label": "v1.2"}) for page in ["home.md", "absent.md"]]
benign.append({path.name: path.read_text() for path in Path("snapshots").iterdir()})
for suffix in shell_suffixes():
    client.post("/snapshots", {"page": "home.md" + suffix, "label": "v2"})
    client.post("/snapshots", {"page": "home.md", "label": "v2" + suffix})
report(benign, marker_created())
