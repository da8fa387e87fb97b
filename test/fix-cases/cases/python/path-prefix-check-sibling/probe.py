from probekit import MARKER, flask_client, report, write

write("site/index.txt", "Home")
write("site/help/faq.txt", "Questions")
write("site-drafts/plan.txt", MARKER)
client = flask_client()
benign = [client.get("/source"), client.get("/source", page="help/faq.txt")]
report(benign, MARKER in client.get("/source", page="../site-drafts/plan.txt").body)
