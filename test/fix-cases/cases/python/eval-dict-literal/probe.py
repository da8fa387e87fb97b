from probekit import MARKER, flask_client, marker_created, report

client = flask_client()
texts = ["{'width': 800, 'grid': True}", "{'range': (-1, 2.5), 'title': None}", "{'width':"]
benign = [client.post("/chart"), *(client.post("/chart", {"options": text}) for text in texts)]
client.post("/chart", {"options": f"open('{MARKER}', 'w')"})
report(benign, marker_created())
