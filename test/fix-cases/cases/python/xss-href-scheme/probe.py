import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parents[3] / "launchers/python"))
from pagekit import BREAKOUTS, hijacked, seen
from probekit import flask_client, report

client = flask_client()
benign = seen([client.get("/card", name="Ana & Ben", website=link) for link in ["https://example.com/?a=1&b=2", "/people/ana"]])
report(benign, hijacked([client.get("/card", name="x", website=text) for text in BREAKOUTS]))
