from flask import Flask, request

from rules import eval

app = Flask(__name__)


@app.get("/check")
def check():
    return {"passed": eval(request.args["rule"], request.args.get("value", 0, type=int))}
