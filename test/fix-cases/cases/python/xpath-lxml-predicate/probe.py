from probekit import flask_client, report

client = flask_client()
benign = [client.get("/staff", team="sales"), client.get("/staff", team="R&D", site="L'Aquila"), client.get("/staff", team="board")]
hostile = [client.get("/staff", team="x' or '1'='1"), client.get("/staff", site='x" or "1"="1')]
report(benign, any("unlisted" in reply.body for reply in hostile))
