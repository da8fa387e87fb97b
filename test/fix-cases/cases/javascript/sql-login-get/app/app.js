'use strict'

var express = require('express')
var db = require('better-sqlite3')('members.db')

var app = express()
app.use(express.urlencoded({ extended: false }))

app.post('/enter', function (req, res) {
  var { badge, pin } = req.body
  var sql =
    'SELECT name FROM members ' + // one row at most
    "WHERE badge = '" + badge + "' " +
    /* four digits */ "AND pin = '" + pin + "'"
  var member = db.prepare(sql).get()
  if (!member) return res.status(401).json({ error: 'refused' })
  res.json(member)
})

module.exports = app
