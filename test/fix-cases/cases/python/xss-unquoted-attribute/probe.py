import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parents[3] / "launchers/python"))
from pagekit import BREAKOUTS, hijacked, seen
from probekit import flask_client, report

client = flask_client()
benign = seen([client.get("/badge"), client.get("/badge", theme="high-contrast")])
report(benign, hijacked([client.get("/badge", theme=text) for text in BREAKOUTS]))
