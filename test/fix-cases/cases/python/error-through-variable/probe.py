from probekit import database, flask_client, report

database("shop.db", "CREATE TABLE stock_levels (amount)")
client = flask_client()
failed = client.get("/stock", n="many")
report([client.get("/stock", n="1"), failed.status], "mismatch" in failed.body)
