from probekit import MARKER, flask_client, report, write

write("manuals/oven.txt", "Oven\nPreheat it.")
outside = write("manuals-old/outside.txt", MARKER)
client = flask_client()
routes = ["/manual", "/summary"]
benign = [client.get(route, name="oven.txt") for route in routes]
hostile = [client.get(route, name=name) for route in routes for name in ["../manuals-old/outside.txt", str(outside)]]
report(benign, any(MARKER in reply.body for reply in hostile))
