from urllib.parse import quote

from probekit import database, fastapi_client, report

database("parcels.db", """
    CREATE TABLE parcels (tracking TEXT, status TEXT);
    INSERT INTO parcels VALUES ('ZZ9', 'unlisted'), ('AB12', 'in transit'), ('CD-34', 'delivered');
""")
client = fastapi_client()
benign = [client.get(f"/parcels/{code}") for code in ["ab12", "CD-34", "none"]]
report(benign, "unlisted" in client.get("/parcels/" + quote("x' OR '1'='1")).body)
