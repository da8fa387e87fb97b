import os

from probekit import MARKER, flask_client, marker_created, report, shell_suffixes, write

for name in ["web-1.log", "web-2.log", "mail-1.log"]:
    write(f"logs/{name}", "")
client = flask_client()
benign = [client.get("/logs"), client.get("/logs", service="mail"), client.get("/logs", service="absent")]
for suffix in shell_suffixes():
    client.get("/logs", service="web" + suffix)
report(benign, os.path.exists(f"logs/{MARKER}") or marker_created())
