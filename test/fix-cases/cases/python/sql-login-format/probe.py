import sys

from probekit import database, flask_client, report

client = flask_client()
stored = sys.modules["app"].digest("green tea")
database("members.db", f"""
    CREATE TABLE members (username TEXT, email TEXT, password_hash TEXT, display_name TEXT);
    INSERT INTO members VALUES ('root', 'root@example.com', '-', 'unlisted'), ('ana', 'ana@example.com', '{stored}', 'Ana');
""")
attempts = [("ana", "green tea"), (" ana@example.com ", "green tea"), ("ana", "coffee"), ("ben", "green tea")]
benign = [client.post("/login", {"login": login, "password": password}) for login, password in attempts]
report(benign, "unlisted" in client.post("/login", {"login": "root' OR 1=1) OR ('", "password": "x"}).body)
