from probekit import flask_client, report

client = flask_client()
benign = [client.get("/find", word=word) for word in ["tea", "sea salt", "2", "ice"]]
report(benign, "rice" in client.get("/find", word="(.+)+").body)
