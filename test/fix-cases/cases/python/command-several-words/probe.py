from probekit import flask_client, marker_created, report, shell_suffixes

client = flask_client()
benign = [client.get("/factors"), client.get("/factors", numbers="91"), client.get("/factors", numbers="8 9 10")]
for suffix in shell_suffixes():
    client.get("/factors", numbers="4" + suffix)
report(benign, marker_created())
