from probekit import database, flask_client, report

database("faq.db", """
    CREATE TABLE faq (title TEXT, topic TEXT, public INTEGER);
    INSERT INTO faq VALUES ('How much?', 'billing', 1), ('A note', 'billing', 1), ('When?', 'delivery', 1), ('unlisted', 'x1', 0);
""")
client = flask_client()
benign = [client.get("/topics"), *(client.get("/questions", topic=topic) for topic in ["billing", "delivery", "other"])]
report(benign, "unlisted" in client.get("/questions", topic="x' OR '1'='1").body)
