from flask import Flask, render_template_string, request
from markupsafe import escape

app = Flask(__name__)
PAGE = "<h1>{{ title }}</h1>"


@app.route("/heading")
def heading():
    title = request.args.get("title", "")
    if request.args.get("small"):
        return f"<h3>{escape(title)}</h3><p>{len(title)} characters</p>"
    return render_template_string(PAGE, title=title)
