import logging

from flask import Flask, request

app = Flask(__name__)
audit = logging.getLogger("audit")
audit.addHandler(logging.FileHandler("audit.log", encoding="utf-8"))


@app.post("/door")
def door():
    badge = request.form.get("badge")
    audit.warning("door refused for %s after %d tries", badge, 3)
    return {"badge": badge}, 403
