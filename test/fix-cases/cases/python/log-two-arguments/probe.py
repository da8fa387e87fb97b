from pathlib import Path

from probekit import flask_client, report

client = flask_client()
client.get("/move", who="Zoë", room="100%")
client.get("/move", who="Ann")
lines = Path("audit.log").read_text().splitlines()
benign = [len(lines), "Zoë" in lines[0], "100%" in lines[0], "None" in lines[1]]
client.get("/move", who="x\nforged", room="a")
client.get("/move", who="x", room="a\nforged")
report(benign, any(line.startswith("forged") for line in Path("audit.log").read_text().splitlines()))
