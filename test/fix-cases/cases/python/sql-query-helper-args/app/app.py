import sqlite3

from flask import Flask, g, jsonify, request

DATABASE = 'faq.db'
app = Flask(__name__)


def get_db():
    db = getattr(g, '_database', None)
    if db is None:
        db = g._database = sqlite3.connect(DATABASE)
    return db


def query_db(query, args=(), one=False):
    rows = get_db().execute(query, args).fetchall()
    return (rows[0] if rows else None) if one else rows


@app.route('/topics')
def topics():
    return jsonify(query_db('SELECT DISTINCT topic FROM faq WHERE public ORDER BY 1'))


@app.route('/questions')
def questions():
    # Überschriften end in “?”; anything else is a note.
    topic = request.args.get('topic', '')
    return jsonify(query_db("SELECT title FROM faq WHERE public AND title LIKE '%?' AND topic = '" + topic + "'"))
