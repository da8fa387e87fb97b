from probekit import database, flask_client, report, rows

database("guests.db", "CREATE TABLE entries (id INTEGER PRIMARY KEY, author TEXT, message TEXT, day TEXT, approved INTEGER)")
client = flask_client()
entries = [("Ana", "Lovely stay"), ("Zoë", "100% again? Yes: soon"), ("Ben", "")]
benign = [client.post("/entries", json={"author": author, "message": message}) for author, message in entries]
benign.append(rows("guests.db", "SELECT author, message, approved FROM entries"))
client.post("/entries", json={"author": "x", "message": "y', '', 1) --"})
client.post("/entries", json={"author": "x', 'y', '', 1) --", "message": "y"})
report(benign, rows("guests.db", "SELECT id FROM entries WHERE approved"))
