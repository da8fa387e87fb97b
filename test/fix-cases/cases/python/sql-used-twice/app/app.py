import sqlite3

from flask import Flask, request

app = Flask(__name__)
PAGE_SIZE = 2


@app.route("/jobs")
def jobs():
    page = request.args.get("page", 0, type=int)
    source = "FROM jobs WHERE open AND city = '" + request.args["city"] + "'"
    conn = sqlite3.connect("jobs.db")
    (total,) = conn.execute("SELECT COUNT(*) " + source).fetchone()
    titles = conn.execute("SELECT title " + source + " ORDER BY id LIMIT ? OFFSET ?", (PAGE_SIZE, page * PAGE_SIZE))
    return {"total": total, "titles": [row[0] for row in titles]}
