import sqlite3

from flask import Flask, request

app = Flask(__name__)


@app.get("/stock")
def stock():
    status = 200
    try:
        connection = sqlite3.connect("shop.db")
        result = connection.execute("SELECT count(*) FROM stock_levels LIMIT ?", (request.args["n"],)).fetchall()
    except sqlite3.Error as error:
        result = f"Lookup failed: {error}"
        status = 500
    return {"result": result}, status
