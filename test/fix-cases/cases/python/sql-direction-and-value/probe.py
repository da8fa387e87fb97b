from probekit import database, flask_client, report

database("arcade.db", """
    CREATE TABLE scores (player TEXT, game TEXT, points INTEGER);
    INSERT INTO scores VALUES ('ana', 'pong', 5), ('ben', 'pong', 9), ('cem', 'pong', 1), ('unlisted', 'beta', 3);
""")
client = flask_client()
benign = [client.get("/scores", game="pong"), *(client.get("/scores", game="pong", dir=way) for way in ["asc", "DESC"])]
by_value = "unlisted" in client.get("/scores", game="x' OR '1'='1").body
by_direction = client.get("/scores", game="pong", dir="DESC LIMIT (SELECT 1)").body.strip() == '["ben"]'
report(benign, by_value or by_direction)
