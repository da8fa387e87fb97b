from flask import Flask, render_template_string, request

app = Flask(__name__)


@app.route("/welcome")
def welcome():
    name = request.args.get("name", "guest")
    template = "<h1>Welcome, " + name + "</h1><p>{{ unread }} new message{% if unread != 1 %}s{% endif %}</p>"
    return render_template_string(template, unread=3)
