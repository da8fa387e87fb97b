from probekit import OFF_SITE, flask_client, leaves_site, report

client = flask_client()
targets = ["http://localhost/reports/2024", "/reports/2023", ""]
replies = [client.get("/terms/accept", next=target) for target in targets]
benign = [(reply.status, (reply.location or "").removeprefix("http://localhost")) for reply in replies]
hostile = [client.get("/terms/accept", next=target) for target in [*OFF_SITE, "///elsewhere.example/", "http://localhost.example/"]]
report(benign, any(leaves_site(reply) or "//localhost.example" in (reply.location or "") for reply in hostile))
