from subprocess import getoutput

from flask import Flask, request

app = Flask(__name__)


@app.route("/logs")
def logs():
    service = request.args.get("service", "web").replace("/", "")
    listing = getoutput("cd logs && ls -1 -- " + service + "-*.log 2>/dev/null")
    return {"files": listing.splitlines()}
