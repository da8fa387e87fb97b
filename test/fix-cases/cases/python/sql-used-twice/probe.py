from probekit import database, flask_client, report

database("jobs.db", """
    CREATE TABLE jobs (id INTEGER PRIMARY KEY, title TEXT, city TEXT, open INTEGER);
    INSERT INTO jobs VALUES (1, 'unlisted', 'Bern', 0), (2, 'Baker', 'Graz', 1), (3, 'Cook', 'Graz', 1), (4, 'Porter', 'Graz', 1);
""")
client = flask_client()
benign = [client.get("/jobs", city="Graz"), client.get("/jobs", city="Graz", page=1), client.get("/jobs", city="Bern")]
hostile = client.get("/jobs", city="x' OR '1'='1").body
report(benign, "unlisted" in hostile or '"total":4' in hostile)
