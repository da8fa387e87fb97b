from probekit import database, flask_client, report

database("garden.db", """
    CREATE TABLE plants (id INTEGER PRIMARY KEY, name TEXT, kind TEXT);
    INSERT INTO plants VALUES (1, 'Sage', 'herb'), (2, 'dill', 'herb'), (3, 'unlisted', 'rare');
""")
client = flask_client()
benign = [client.get("/plants", kind="herb", sort=sort) for sort in ["name", "newest", "other"]]
report(benign, "unlisted" in client.get("/plants", kind="x') OR ('1'='1").body)
