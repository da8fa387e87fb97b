from probekit import fastapi_client, marker_created, report, shell_suffixes

client = fastapi_client()
benign = [client.get("/columns", fields=fields) for fields in ["2", "1,3", "2-", "0"]]
for suffix in shell_suffixes():
    client.get("/columns", fields="1" + suffix)
report(benign, marker_created())
