from flask import Flask, jsonify, request

app = Flask(__name__)
DEFAULTS = {"width": 640, "grid": False}


@app.route("/chart", methods=["POST"])
def chart():
    # Old clients send repr() of a dict, e.g. {'width': 800, 'grid': True}
    try:
        options = eval(request.form.get("options", "{}"))
    except (SyntaxError, ValueError):
        return jsonify(error="bad options"), 400
    return jsonify({**DEFAULTS, **options})
