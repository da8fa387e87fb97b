const cp = require('child_process')
const Koa = require('koa')

const app = new Koa()

app.use(async ctx => {
  const { from = '1', to } = ctx.query
  try {
    ctx.body = { range: cp.execSync(`seq -s, ${from} ${to}`, { encoding: 'utf8', stdio: 'pipe' }).trim() }
  } catch (err) {
    ctx.status = 422
    ctx.body = { exitCode: err.status }
  }
})

module.exports = app
