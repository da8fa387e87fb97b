import html

from flask import Flask, render_template_string, request

app = Flask(__name__)


@app.get("/search")
def search():
    words = html.escape(request.args.get("q", ""))
    page = "<p>100%% sure: no %s in {{ place }}</p>" % words
    return render_template_string(page, place="stock")
