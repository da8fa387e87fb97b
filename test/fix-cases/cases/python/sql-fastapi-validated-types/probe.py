from urllib.parse import quote

from probekit import database, fastapi_client, report

database("meters.db", """
    CREATE TABLE readings (meter INTEGER, day TEXT, note TEXT);
    INSERT INTO readings VALUES (1, '2024-01-01', 'low'), (1, '2024-02-01', 'high'), (2, '2024-01-01', 'unlisted');
""")
client = fastapi_client()
benign = [client.get("/meters/1", since="2024-01-01", order=order) for order in ["ASC", "DESC"]]
hostile = [client.get("/meters/" + quote("1 OR 1=1"), since="2024-01-01"), client.get("/meters/1", since="2024-01-01' OR '1'='1")]
report(benign, any("unlisted" in reply.body for reply in hostile))
