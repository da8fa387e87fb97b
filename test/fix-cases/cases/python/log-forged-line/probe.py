from pathlib import Path

from probekit import flask_client, report

client = flask_client()
benign = [client.post("/door", {"badge": "Zoë 100%"}), client.post("/door")]
lines = Path("audit.log").read_text().splitlines()
benign.append([len(lines), "Zoë 100%" in lines[0], "None" in lines[1], all(line.endswith("after 3 tries") for line in lines)])
for line_end in ["\n", "\r"]:
    client.post("/door", {"badge": f"x{line_end}door opened"})
report(benign, any(line.startswith("door opened") for line in Path("audit.log").read_text().splitlines()))
