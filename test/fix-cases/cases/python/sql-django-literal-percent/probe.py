from probekit import database, django_client, report

database("db.sqlite3", """
    CREATE TABLE sales (sku TEXT, region TEXT, sold_on TEXT, amount INTEGER);
    INSERT INTO sales VALUES ('a', 'north', '2024-01-05', 3), ('b', 'north', '2024-02-05', 4),
        ('test-1', 'north', '2024-02-06', 90), ('a', 'south', '1999-09-09', 5);
""")
client = django_client("sales")
benign = [client.get("/monthly/", region=region) for region in ["north", "west"]]
report(benign, "1999-09" in client.get("/monthly/", region="x' OR '1'='1").body)
