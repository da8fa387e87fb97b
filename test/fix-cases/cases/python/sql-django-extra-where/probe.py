from urllib.parse import quote

from probekit import database, django_client, report

database("db.sqlite3", """
    CREATE TABLE shop_product (id INTEGER PRIMARY KEY, name TEXT, colour TEXT, cost INTEGER);
    INSERT INTO shop_product VALUES (1, 'Mug', 'Red', 2), (2, 'Cap', 'red', 3), (3, 'Bag', 'sea green', 4), (4, 'unlisted', 'x1', 9);
""")
client = django_client("shop")
benign = [client.get(f"/colour/{quote(colour)}/") for colour in ["RED", "sea green", "blue"]]
report(benign, "unlisted" in client.get("/colour/" + quote("x') OR ('1'='1") + "/").body)
