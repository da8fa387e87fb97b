import sqlite3

from flask import Flask, jsonify, request

app = Flask(__name__)


@app.route("/tags/popular")
def popular_tags():
    at_least = request.args.get("min", "1")
    conn = sqlite3.connect("blog.db")
    sql = "SELECT tag FROM tags GROUP BY tag HAVING COUNT(*) >= " + at_least
    return jsonify(sorted(tag for tag, in conn.execute(sql)))
