import traceback

from flask import Flask, jsonify, request

app = Flask(__name__)


@app.post("/average")
def average():
    values = request.get_json().get("values")
    if values is None:
        return jsonify(error="values is required"), 400
    try:
        return jsonify(average=sum(values) / len(values))
    except Exception:
        return jsonify(error=traceback.format_exc()), 500
