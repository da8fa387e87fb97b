from probekit import database, fastapi_client, report

database("photos.db", """
    CREATE TABLE photos (id INTEGER PRIMARY KEY, caption TEXT, public INTEGER);
    INSERT INTO photos VALUES (1, 'Pier', 1), (2, 'Dune', 1), (3, 'Gull', 1), (4, 'unlisted', 0);
""")
client = fastapi_client()
benign = [client.get("/photos", ids=ids) for ids in ["2", "1,3", "1, 2, 4"]]
report(benign, "unlisted" in client.get("/photos", ids="0) OR (1=1").body)
