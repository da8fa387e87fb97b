import sqlite3

from flask import Flask, jsonify, request

app = Flask(__name__)


@app.route("/stock")
def stock():
    skus = request.args.getlist("sku")
    wanted = ", ".join(f"'{sku}'" for sku in skus)
    cur = sqlite3.connect("stock.db").cursor()
    cur.execute(f"SELECT sku, quantity FROM stock WHERE sku IN ({wanted}) AND site = ?", ("main",))
    return jsonify(dict(cur.fetchall()))
