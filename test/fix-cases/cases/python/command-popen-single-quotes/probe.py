from probekit import django_client, marker_created, report, shell_suffixes, write

write("glossary.txt", "sea level: the mean height\nlevel crossing: road meets rail\nfee: $5 (net)\ncafé: a place\n")
client = django_client("words")
benign = [client.get("/lookup/", phrase=phrase) for phrase in ["level", "Sea level", "$5 (net)", "café", "absent", ""]]
for suffix in shell_suffixes():
    client.get("/lookup/", phrase="level" + suffix)
report(benign, marker_created())
