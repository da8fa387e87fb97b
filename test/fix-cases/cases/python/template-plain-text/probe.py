from probekit import flask_client, report

client = flask_client()
report([client.get("/preview", name="O'Brien & Sons")], "49" in client.get("/preview", name="{{ 7*7 }}").body)
