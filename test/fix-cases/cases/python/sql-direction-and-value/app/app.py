import sqlite3

from flask import Flask, jsonify, request

app = Flask(__name__)


@app.route("/scores")
def scores():
    game, direction = request.args["game"], request.args.get("dir", "DESC")
    conn = sqlite3.connect("arcade.db")
    board = conn.execute(f"SELECT player FROM scores WHERE game = '{game}' ORDER BY points {direction}")
    return jsonify([row[0] for row in board])
