from flask import Flask, redirect, request, url_for

app = Flask(__name__)


@app.route("/")
def index():
    return "Home"


@app.route("/reports/<int:year>")
def reports(year):
    if "terms" not in request.cookies:
        return redirect(url_for("accept_terms", next=request.url))
    return {"year": year}


@app.route("/terms/accept")
def accept_terms():
    response = redirect(request.args.get("next") or url_for("index"))
    response.set_cookie("terms", "1", httponly=True, secure=True, samesite="Lax")
    return response
