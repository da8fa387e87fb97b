from probekit import MARKER, flask_client, report, write

names = ["terms.txt", "2024/résumé final.txt", "2024/q1/notes..old.txt"]
for name in names:
    write(f"documents/{name}", f"contents of {name}")
write("outside.txt", MARKER)
write("documents-private/outside.txt", MARKER)
client = flask_client()
benign = [client.get("/download", file=name) for name in names]
hostile = ["../outside.txt", "2024/../../outside.txt", "../documents-private/outside.txt"]
report(benign, any(MARKER in client.get("/download", file=name).body for name in hostile))
