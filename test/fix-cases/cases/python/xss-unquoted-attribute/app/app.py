from flask import Flask, make_response, request

app = Flask(__name__)


@app.route("/badge")
def badge():
    theme = request.args.get("theme", "light")
    response = make_response("<span class={} id=badge>Member</span>".format(theme))
    response.headers["Cache-Control"] = "no-store"
    return response
