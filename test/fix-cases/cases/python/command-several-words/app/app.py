import subprocess

from flask import Flask, request

app = Flask(__name__)


@app.get("/factors")
def factors():
    numbers = request.args.get("numbers", "12 35")  # separated by spaces
    output = subprocess.check_output("factor " + numbers, shell=True, timeout=5)
    return {"lines": output.decode().splitlines()}
