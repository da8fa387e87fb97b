import os
import sqlite3
import subprocess

from flask import Flask, jsonify, request

app = Flask(__name__)
REPORTS = os.path.join(os.path.dirname(__file__), "reports")


@app.get("/stock")
def stock():
    shelf = request.args["shelf"]
    db = sqlite3.connect("inventory.db")
    rows = db.execute("SELECT title, copies FROM stock WHERE shelf = '" + shelf + "'")
    return jsonify(rows.fetchall())


@app.get("/reports")
def report():
    path = os.path.join(REPORTS, request.args["name"])
    with open(path) as file:
        return jsonify(file.readlines())


@app.post("/labels")
def print_label():
    isbn = request.form["isbn"]
    subprocess.run(f"print-label --isbn {isbn}", shell=True, check=True)
    return "", 204


@app.post("/console")
def console():
    script = request.form["script"]
    exec(script)
    return "", 204
