from probekit import database, flask_client, report

database("kitchen.db", """
    CREATE TABLE recipes (name TEXT, course TEXT, draft INTEGER);
    INSERT INTO recipes VALUES ('Stew', 'main', 0), ('Slaw', 'side-dish', 0), ('unlisted', 'main', 1);
""")
client = flask_client()
benign = [client.get("/recipes"), client.get("/recipes", course="side-dish", units="cups")]
report(benign, "unlisted" in client.get("/recipes", course="x' OR '1'='1").body)
