import os

from probekit import MARKER, fastapi_client, marker_created, report

client = fastapi_client()
texts = ["name: web\nports: [80, 443]\n---\nname: db\nsince: 2024-01-05\n", "base: &b {cpu: 1}\njob:\n  <<: *b\n", ""]
benign = [client.post("/manifests", text) for text in texts]
client.post("/manifests", f"!!python/object/apply:os.mkdir [{MARKER}]")
report(benign, marker_created())
