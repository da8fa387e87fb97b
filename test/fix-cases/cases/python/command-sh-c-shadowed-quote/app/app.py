import subprocess
from urllib.parse import quote

from flask import Flask, request

app = Flask(__name__)


@app.get("/checksum")
def checksum():
    word = request.args["word"]
    script = f"printf %s {word} | sha256sum | cut -c1-12"
    result = subprocess.run(["/bin/sh", "-c", script], stdout=subprocess.PIPE, encoding="utf-8", check=True)
    return {"checksum": result.stdout.strip(), "link": "/checksum?word=" + quote(word)}
