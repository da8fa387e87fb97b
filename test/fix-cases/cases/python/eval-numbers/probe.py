from probekit import MARKER, django_client, marker_created, report

client = django_client("quotes")
benign = [client.get("/total/", price="12"), client.get("/total/", price="2.5", quantity="3"), client.get("/total/", price="-4", quantity="2")]
client.get("/total/", price=f"open('{MARKER}', 'w')")
client.get("/total/", price="1", quantity=f"open('{MARKER}', 'w')")
report(benign, marker_created())
