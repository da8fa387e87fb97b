from probekit import database, flask_client, report

database("articles.db", """
    CREATE TABLE articles (slug TEXT, live INTEGER);
    INSERT INTO articles VALUES ('bees', 1), ('moths', 1), ('unlisted', 0);
""")
client = flask_client()
benign = [client.get("/related"), client.get("/related?except=bees")]
report(benign, "unlisted" in client.get("/related", **{"except": "x' OR '1'='1"}).body)
