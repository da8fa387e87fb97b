import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parents[3] / "launchers/python"))
from pagekit import BREAKOUTS, hijacked, seen
from probekit import django_client, report

client = django_client("tags")
benign = seen([client.get("/tags/"), client.get("/tags/?title=Salt+%26+pepper&tag=tea&tag=caf%C3%A9+%22noir%22")])
report(benign, hijacked([client.get("/tags/", **{field: text}) for field in ["title", "tag"] for text in BREAKOUTS]))
