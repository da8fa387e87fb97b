import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parents[3] / "launchers/python"))
from pagekit import hijacked, seen
from probekit import flask_client, report

client = flask_client()
benign = seen([client.get("/welcome"), client.get("/welcome", name="Zoë O'Neill & co")])
computed = "1337" in client.get("/welcome", name="{{ 7 * 191 }}").body
report(benign, computed or hijacked([client.get("/welcome", name="<probe>")]))
