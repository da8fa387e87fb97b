from probekit import OFF_SITE, fastapi_client, leaves_site, report

client = fastapi_client()
benign = [client.get("/logout"), *(client.get("/logout", return_to=target) for target in ["/", "/shop?page=2", "shop"])]
report(benign, any(leaves_site(client.get("/logout", return_to=target)) for target in OFF_SITE))
