import re
import subprocess
from shlex import quote

from flask import Flask, abort, request

app = Flask(__name__)


@app.get("/matches")
def matches():
    count = request.args.get("count", "5")
    if not re.fullmatch(r"[0-9]{1,3}", count):
        abort(400)
    needle = quote(request.args["text"])
    output = subprocess.check_output(f"grep -F -e {needle} events.txt | head -n {count}", shell=True, text=True)
    return {"lines": output.splitlines()}
