from probekit import database, fastapi_client, report, rows

database("rota.db", """
    CREATE TABLE shifts (owner TEXT, starts TEXT, rate INTEGER);
    INSERT INTO shifts VALUES ('ana', '08:00:00', 10), ('ana', '14:00:00', 10), ('ben', '15:00:00', 10);
""")
client = fastapi_client()
benign = [client.post(f"/users/{user}/handover", json={"owner": "cem"}) for user in ["ana", "nobody"]]
benign.append(rows("rota.db", "SELECT * FROM shifts"))
client.post("/users/ben/handover", json={"owner": "ben', rate = '999"})
report(benign, rows("rota.db", "SELECT * FROM shifts WHERE rate = 999"))
