from pagekit import seen
from probekit import flask_client, injects_markup, report

client = flask_client()
benign = seen([client.get("/search", q="salt & <pepper>"), client.get("/search")])
report(benign, "49" in client.get("/search", q="{{ 7*7 }}").body or injects_markup(client.get("/search", q="<probe>")))
