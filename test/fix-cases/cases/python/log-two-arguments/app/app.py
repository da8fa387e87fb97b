import logging

from flask import Flask, request

app = Flask(__name__)
audit = logging.getLogger("audit")
audit.addHandler(logging.FileHandler("audit.log"))


@app.get("/move")
def move():
    audit.warning("%s moved %d to %s", request.args["who"], 3, request.args.get("room"))
    return {"moved": True}
