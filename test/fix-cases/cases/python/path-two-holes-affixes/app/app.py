import json

from flask import Flask, request

app = Flask(__name__)


@app.get("/messages")
def messages():
    lang = request.cookies.get("lang") or request.args.get("lang", "en")
    section = request.args.get("section", "common")
    try:
        with open("./locales/%s/messages_%s.json" % (lang, section), encoding="utf-8") as f:
            return json.load(f)
    except OSError:
        return {}, 404
