from probekit import flask_client, marker_created, report, shell_suffixes, write

write("events.txt", "door open\ndoor shut\nlight on\n")
client = flask_client()
benign = [client.get("/matches", text="door"), client.get("/matches", text="door", count=1)]
for suffix in shell_suffixes():
    client.get("/matches", text="door" + suffix)
    client.get("/matches", text="door", count="1" + suffix)
report(benign, marker_created())
