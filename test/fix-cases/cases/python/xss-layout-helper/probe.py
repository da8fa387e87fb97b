import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parents[3] / "launchers/python"))
from pagekit import BREAKOUTS, hijacked, seen
from probekit import fastapi_client, report

client = fastapi_client()
benign = seen([client.get("/search", q=text, page_number=2) for text in ["", "rye bread", "O'Neill & sons"]])
report(benign, hijacked([client.get("/search", q=text) for text in BREAKOUTS]))
