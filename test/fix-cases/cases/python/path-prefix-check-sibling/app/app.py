import os

from flask import Flask, abort, request

app = Flask(__name__)
PUBLIC = os.path.abspath("site")


@app.route("/source")
def source():
    path = os.path.abspath(os.path.join(PUBLIC, request.args.get("page", "index.txt")))
    if not path.startswith(PUBLIC):
        abort(403)
    return {"source": open(path).read()}
