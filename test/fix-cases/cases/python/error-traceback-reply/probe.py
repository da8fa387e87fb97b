from probekit import flask_client, report

client = flask_client()
failure = client.post("/average", json={"values": []})
benign = [client.post("/average", json={"values": [1, 2]}), client.post("/average", json={}), failure.status, failure.type]
report(benign, "Traceback" in failure.body or "app.py" in failure.body)
