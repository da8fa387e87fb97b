from probekit import database, flask_client, report

database("forum.db", """
    CREATE TABLE posts (id INTEGER PRIMARY KEY, board TEXT, title TEXT);
    INSERT INTO posts VALUES (1, 'diy', 'One'), (2, 'diy', 'Two'), (3, 'diy', 'Three'), (4, 'staff', 'Four');
""")
client = flask_client()
benign = [client.get("/boards/diy/posts", **query) for query in [{}, {"limit": 3}, {"limit": 1, "offset": 2}, {"offset": 9}]]
subquery = "(SELECT count(*) FROM posts WHERE board = 'staff')"
report(benign, any("Two" in client.get("/boards/diy/posts", **query).body for query in [{"limit": f"1+{subquery}"}, {"offset": subquery}]))
