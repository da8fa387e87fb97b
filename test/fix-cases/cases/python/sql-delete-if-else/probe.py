from probekit import database, flask_client, report, rows

database("shop.db", """
    CREATE TABLE basket (token TEXT, item TEXT);
    INSERT INTO basket VALUES ('t1', 'tea'), ('t1', 'jam'), ('t1', 'rye'), ('t2', 'tea');
""")
client = flask_client()


def remove(basket, item):
    return client.post("/basket/remove", {"item": item}, headers={"X-Basket": basket})


benign = [remove("t1", item) for item in ["tea", "oats", "all"]]
for basket, item in [("x' OR '1'='1", "all"), ("t1", "x' OR '1'='1"), ("t2' --", "oats")]:
    remove(basket, item)
report(benign, not rows("shop.db", "SELECT * FROM basket"))
