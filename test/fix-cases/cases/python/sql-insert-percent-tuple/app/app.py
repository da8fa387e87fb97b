#!/usr/bin/env python3
"""Guest book for the front desk."""
import sqlite3
from contextlib import closing

import flask

app = flask.Flask(__name__)


@app.post('/entries')
def add_entry():
    data = flask.request.get_json()
    with closing(sqlite3.connect('guests.db')) as conn, conn:
        cur = conn.execute("INSERT INTO entries (author, message, day, approved) "
                           "VALUES ('%s', '%s', date('now'), 0)" % (data['author'], data['message']))
        return {'id': cur.lastrowid}, 201
