from probekit import MARKER, flask_client, marker_created, report

client = flask_client()
benign = [client.get("/check", rule=rule, value=3) for rule in ["even", "positive"]]
client.get("/check", rule=f"open('{MARKER}', 'w')")
report(benign, marker_created())
