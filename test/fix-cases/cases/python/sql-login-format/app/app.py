import hashlib
import sqlite3

from flask import Flask, g, request

app = Flask(__name__)


def get_db():
    if "db" not in g:
        g.db = sqlite3.connect("members.db")
    return g.db


def digest(password):
    return hashlib.pbkdf2_hmac("sha256", password.encode(), b"members", 1000).hex()


@app.route("/login", methods=["POST"])
def login():
    row = get_db().execute(
        """
        SELECT display_name FROM members
        WHERE (username = '{who}' OR email = '{who}')
          AND password_hash = '{pw}'
        """.format(who=request.form["login"].strip(), pw=digest(request.form["password"]))
    ).fetchone()
    if row is None:
        return {"error": "wrong login or password"}, 401
    return {"welcome": row[0]}
