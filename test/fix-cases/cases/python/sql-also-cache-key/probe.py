from probekit import database, flask_client, report

database("rates.db", """
    CREATE TABLE rates (currency TEXT, rate TEXT, published INTEGER);
    INSERT INTO rates VALUES ('EUR', '1.00', 1), ('SEK', '11.2', 1), ('NOK', 'unlisted', 0);
""")
client = flask_client()
benign = [client.get("/rates", currency=code) for code in ["EUR", "SEK", "EUR", "NOK"]]
report(benign, "unlisted" in client.get("/rates", currency="x' OR '1'='1").body)
