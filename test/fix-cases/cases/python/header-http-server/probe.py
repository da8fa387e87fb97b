from urllib.parse import quote

from probekit import report

from http.client import HTTPConnection
from http.server import HTTPServer
from threading import Thread

from server import Handler

server = HTTPServer(("127.0.0.1", 0), Handler)
Thread(target=server.serve_forever, daemon=True).start()


def header(name, trace):
    connection = HTTPConnection("127.0.0.1", server.server_port, timeout=20)
    connection.request("GET", "/?trace=" + quote(trace))
    try:
        return connection.getresponse().getheader(name)
    except OSError:
        return None


benign = [header("X-Trace-Id", trace) for trace in ["", "a1-b2.c3"]]
report(benign, any(header("X-Probe", f"a{line_end}X-Probe: 1") for line_end in ["\r\n", "\n"]))
