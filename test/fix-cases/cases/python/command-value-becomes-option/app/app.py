import subprocess

from flask import Flask, Response, request

app = Flask(__name__)


@app.route("/sorted")
def sorted_list():
    name = request.args["list"]
    if "/" in name:
        return Response("no folders", 400, mimetype="text/plain")
    done = subprocess.run(f"sort -u common.txt {name}", shell=True, capture_output=True, text=True, cwd="lists")
    return Response(done.stdout, mimetype="text/plain")
