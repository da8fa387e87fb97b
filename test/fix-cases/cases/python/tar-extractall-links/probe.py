import io
import os
import tarfile
from pathlib import Path

from probekit import MARKER, flask_client, marker_created, report


def archive(*members):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as bundle:
        for name, link in members:
            member = tarfile.TarInfo(name)
            if link:
                member.type, member.linkname = tarfile.SYMTYPE, link
            bundle.addfile(member)
    return buffer.getvalue()


client = flask_client()
benign = [client.post("/sites", archive(("./docs/été v2.html", None), ("docs/index.html", "été v2.html")))]
benign.append(sorted(str(path) for path in Path("site").rglob("*")))
for members in [[(f"../{MARKER}", None)], [(os.path.abspath(MARKER), None)], [("up", ".."), (f"up/{MARKER}", None)]]:
    client.post("/sites", archive(*members))
report(benign, marker_created())
