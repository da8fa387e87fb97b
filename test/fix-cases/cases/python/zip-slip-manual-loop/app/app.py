import io
import os
import zipfile

from flask import Flask, request

app = Flask(__name__)
THEMES = "static/themes"


@app.post("/themes")
def install_theme():
    installed = []
    with zipfile.ZipFile(io.BytesIO(request.get_data())) as archive:
        for member in archive.namelist():
            if member.endswith("/"):
                continue
            destination = os.path.join(THEMES, member)
            os.makedirs(os.path.dirname(destination), exist_ok=True)
            with open(destination, "wb") as out:
                out.write(archive.read(member))
            installed.append(member)
    return {"installed": installed}
