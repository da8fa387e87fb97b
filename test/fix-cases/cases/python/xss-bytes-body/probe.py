from probekit import flask_client, injects_markup, report

client = flask_client()
report([client.post("/preview", "Café notes".encode())], injects_markup(client.post("/preview", b"<probe>")))
