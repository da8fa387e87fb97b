import logging
import sqlite3

from flask import Flask, jsonify, request

app = Flask(__name__)
log = logging.getLogger(__name__)
_cache = {}


@app.route("/rates")
def rates():
    currency = request.args.get("currency", "EUR")
    query = f"SELECT rate FROM rates WHERE published AND currency = '{currency}'"
    if query not in _cache:
        log.debug("cache miss: %r", query)
        _cache[query] = sqlite3.connect("rates.db").execute(query).fetchall()
    return jsonify(_cache[query])
