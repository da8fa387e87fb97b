import sqlite3

from flask import Flask, jsonify, request

app = Flask(__name__)


@app.route("/related")
def related():
    current = request.args.get("except")
    db = sqlite3.connect("articles.db")
    slugs = db.execute(f"SELECT slug FROM articles WHERE live AND slug <> '{current}' ORDER BY slug").fetchall()
    return jsonify([slug for (slug,) in slugs])
