from flask import Flask, redirect, request, url_for

app = Flask(__name__)


@app.route("/search")
def search():
    return {"query": request.args.get("q")}


@app.route("/find")
def old_search():
    if "user" in request.args:
        return redirect("/users/" + request.args["user"], code=301)
    return redirect(url_for("search", q=request.args.get("text")))
