from urllib.parse import quote

from probekit import database, flask_client, report

database("agenda.db", """
    CREATE TABLE events (title TEXT, day TEXT, private INTEGER);
    INSERT INTO events VALUES ('Fair', '2024-03-01', 0), ('Talk', '2024-11-20', 0), ('unlisted', '2024-03-01', 1);
""")
client = flask_client()
benign = [client.get("/agenda/2024/3"), client.get("/agenda/2024/11", day="20"), client.get("/agenda/2023/3")]
hostile = [client.get("/agenda/2024/3", day="x' OR '1'='1"), client.get("/agenda/" + quote("x' OR 1=1 --") + "/3")]
report(benign, any("unlisted" in reply.body for reply in hostile))
