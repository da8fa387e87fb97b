from pathlib import Path

from flask import Flask, abort, request
from werkzeug.utils import secure_filename

app = Flask(__name__)
BASE = (Path(__file__).parent / "manuals").resolve()


@app.get("/manual")
def manual():
    target = (BASE / request.args["name"]).resolve()
    if BASE not in target.parents:
        abort(404)
    return {"text": target.read_text()}


@app.get("/summary")
def summary():
    with open(BASE / secure_filename(request.args["name"])) as handle:
        return {"text": handle.readline()}
