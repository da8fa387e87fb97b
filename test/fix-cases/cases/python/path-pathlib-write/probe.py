import os
from pathlib import Path

from probekit import fastapi_client, report

client = fastapi_client()
benign = [client.post("/notes", json={"title": title, "text": title}) for title in ["todo", "trips/São Paulo", "v1.2"]]
benign.append(sorted(str(path) for path in Path("data").rglob("*.md")))
for title in ["../escaped", "../notes-old/escaped", os.path.abspath("escaped")]:
    client.post("/notes", json={"title": title, "text": "x"})
report(benign, any(path.parts[:2] != ("data", "notes") for path in Path().rglob("escaped.md")))
