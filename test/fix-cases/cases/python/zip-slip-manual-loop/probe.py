import io
import os
import zipfile
from pathlib import Path

from probekit import MARKER, flask_client, marker_created, report

def archive(*names):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as bundle:
        for name in names:
            bundle.writestr(name, "")
    return buffer.getvalue()


client = flask_client()
benign = [client.post("/themes", archive("main.css", "fonts/", "fonts/été bold.woff"))]
benign.append(sorted(str(path) for path in Path("static").rglob("*")))
for name in [f"../../{MARKER}", os.path.abspath(MARKER)]:
    client.post("/themes", archive(name))
report(benign, marker_created())
