from probekit import OFF_SITE, django_client, leaves_site, report

client = django_client("prefs")
benign = [client.get("/theme/dark/", back=target) for target in ["/", "/orders/7/?tab=items#top", "/go?to=https://example.com/"]]
report(benign, any(leaves_site(client.get("/theme/dark/", back=target)) for target in OFF_SITE))
