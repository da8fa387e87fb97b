import sqlite3

from flask import Flask, request

app = Flask(__name__)


@app.get("/boards/<board>/posts")
def posts(board):
    limit = request.args.get("limit", 2)
    offset = request.args.get("offset", 0)
    with sqlite3.connect("forum.db") as conn:
        result = conn.execute(
            f"SELECT title FROM posts WHERE board = :board ORDER BY id LIMIT {limit} OFFSET {offset}",
            {"board": board},
        )
        return {"titles": [row[0] for row in result]}
