import sqlite3
from flask import Flask, jsonify, request

app = Flask(__name__)
db = sqlite3.connect("agenda.db", check_same_thread=False)

@app.route("/agenda/<year>/<int:month>")
def agenda(year, month):
	day = request.args.get("day", "01")
	events = db.execute(f"SELECT title FROM events WHERE private = 0 AND day = '{year}-{month:02d}-{day}'")
	return jsonify([event[0] for event in events])
