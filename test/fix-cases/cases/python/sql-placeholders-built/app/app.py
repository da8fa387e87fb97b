import sqlite3

from flask import Flask, jsonify, request

app = Flask(__name__)
ORDERINGS = {"name": "name COLLATE NOCASE", "newest": "id DESC"}


@app.route("/plants")
def plants():
    kinds = request.args.getlist("kind")
    marks = ",".join("?" * len(kinds))
    ordering = ORDERINGS.get(request.args.get("sort"), "id")
    conn = sqlite3.connect("garden.db")
    return jsonify(conn.execute(f"SELECT name FROM plants WHERE kind IN ({marks}) ORDER BY {ordering}", kinds).fetchall())
