from probekit import MARKER, flask_client, report, write

outside = write("outside.txt", MARKER)
client = flask_client()
benign = [client.post("/extract", text) for text in ["<p>Salt &amp; <b>pepper</b></p>", "<p>Caf&#233;<![CDATA[ <3 ]]></p>"]]
report(benign, MARKER in client.post("/extract", f'<!DOCTYPE p [<!ENTITY e SYSTEM "{outside.as_uri()}">]><p>&e;</p>').body)
