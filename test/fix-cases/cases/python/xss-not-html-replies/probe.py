from probekit import django_client, injects_markup, report

client = django_client("echo")


def echo(text):
    return [client.get("/echo/", **{"text": text, "as": kind}) for kind in ["json", "text", "html"]]


report(echo("1 < 2 & 3"), any(injects_markup(reply) for reply in echo("<probe>")))
