from probekit import database, django_client, report

database("db.sqlite3", """
    CREATE TABLE people_person (id INTEGER PRIMARY KEY, name TEXT, team TEXT, hidden BOOL);
    INSERT INTO people_person VALUES (1, 'Rosa Lind', 'design', 0), (2, 'Desmond', 'sales', 0), (3, 'Ida', 'presales', 0),
        (4, 'unlisted', 'board', 1);
""")
client = django_client("people")
benign = [client.get("/people/", q=term) for term in ["des", "sales", "a Li", "", "zz"]]
report(benign, "unlisted" in client.get("/people/", q="x') OR hidden OR (name = 'x").body)
