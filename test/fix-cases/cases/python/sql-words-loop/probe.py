from probekit import database, django_client, report

database("db.sqlite3", """
    CREATE TABLE notes (id INTEGER PRIMARY KEY, body TEXT, shared INTEGER);
    INSERT INTO notes VALUES (1, 'buy oat milk', 1), (2, 'milk the goat', 1), (3, 'buy nails', 1), (4, 'unlisted', 0);
""")
client = django_client("notes")
benign = [client.get("/search/", q=words) for words in ["", "milk", "milk buy", "oat milk the"]]
report(benign, "unlisted" in client.get("/search/", q="x'OR(1)OR'").body)
