from probekit import database, flask_client, report

database("stock.db", """
    CREATE TABLE stock (sku TEXT, quantity INTEGER, site TEXT);
    INSERT INTO stock VALUES ('A1', 3, 'main'), ('B2', 0, 'main'), ('C,3', 7, 'main'), ('unlisted', 1, 'vault');
""")
client = flask_client()
benign = [client.get("/stock" + query) for query in ["?sku=A1", "?sku=A1&sku=B2&sku=Z", "?sku=C,3", ""]]
report(benign, "unlisted" in client.get("/stock", sku="x') OR 1=1 OR sku IN ('x").body)
