from probekit import database, flask_client, report

database("blog.db", """
    CREATE TABLE tags (tag TEXT);
    CREATE TABLE drafts (title TEXT);
    INSERT INTO tags VALUES ('tea'), ('tea'), ('tea'), ('jam'), ('jam'), ('rye');
    INSERT INTO drafts VALUES ('unlisted');
""")
client = flask_client()
benign = [client.get("/tags/popular"), *(client.get("/tags/popular", min=count) for count in [2, 3, 10])]
report(benign, "unlisted" in client.get("/tags/popular", min="1 UNION SELECT title FROM drafts").body)
