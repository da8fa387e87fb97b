import html

from flask import Flask, request

app = Flask(__name__)


@app.route("/card")
def card():
    name = html.escape(request.args["name"])
    website = request.args["website"]
    return f'<a href="{website}" rel="nofollow">{name}</a>'
