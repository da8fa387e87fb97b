from probekit import flask_client, injects_markup, report

client = flask_client()
benign = [client.get("/heading", title="Salt & pepper", small=small) for small in ["", "1"]]
report(benign, any(injects_markup(client.get("/heading", title="<probe>", small=small)) for small in ["", "1"]))
