import sqlite3

from flask import Blueprint, Flask, jsonify, request

bp = Blueprint("books", __name__, url_prefix="/books")


@bp.route("/")
def search():
    clauses = ["withdrawn = 0"]
    author = request.args.get("author")
    if author:
        clauses.append("author = '%s'" % author)
    if "since" in request.args:
        clauses.append("year >= " + request.args["since"])
    if request.args.get("available") == "yes":
        clauses.append("copies > 0")

    conn = sqlite3.connect("library.db")
    try:
        found = conn.execute("SELECT title FROM books WHERE " + " AND ".join(clauses) + " ORDER BY title").fetchall()
    finally:
        conn.close()
    return jsonify([title for (title,) in found])


app = Flask(__name__)
app.register_blueprint(bp)
