from probekit import flask_client, report

client = flask_client()
benign = [client.get("/books", by="Ann"), client.get("/books", by='The "Other" One')]
report(benign, "Drafts" in client.get("/books", by="x' or '1'='1").body)
