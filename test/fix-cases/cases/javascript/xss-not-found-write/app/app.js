const express = require('express')

const pages = new Map([['home', '<h1>Home</h1>']])
const app = express()

app.get('/wiki/:title', ({ params: { title } }, res) => {
  if (pages.has(title)) return res.send(pages.get(title))

  res.writeHead(404, { 'Content-Type': 'text/html; charset=utf-8' })
  res.write('<h1>Not found</h1>')
  res.write(`<p>There is no page called <q>${title}</q>.</p>`)
  res.end()
})

module.exports = app
