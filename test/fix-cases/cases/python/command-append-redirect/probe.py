from pathlib import Path

from probekit import flask_client, marker_created, report, shell_suffixes

client = flask_client()
benign = [client.post("/status", json={"message": text}) for text in ["all good", "it's  late; back soon", "5 > 3 * 1", "déjà vu"]]
benign.append(Path("board.txt").read_text())
for suffix in shell_suffixes():
    client.post("/status", json={"message": "ok" + suffix})
report(benign, marker_created())
