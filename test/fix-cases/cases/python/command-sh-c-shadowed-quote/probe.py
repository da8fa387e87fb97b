from probekit import flask_client, marker_created, report, shell_suffixes

client = flask_client()
benign = [client.get("/checksum", word=word) for word in ["tea", "año", "a@b.example"]]
for suffix in shell_suffixes():
    client.get("/checksum", word="tea" + suffix)
report(benign, marker_created())
