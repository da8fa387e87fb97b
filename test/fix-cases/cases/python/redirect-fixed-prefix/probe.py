from probekit import OFF_SITE, flask_client, leaves_site, report

client = flask_client()
benign = [client.get("/find", user="ana"), client.get("/find", text="rye bread")]
report(benign, any(leaves_site(client.get("/find", **{field: target})) for field in ["user", "text"] for target in OFF_SITE))
