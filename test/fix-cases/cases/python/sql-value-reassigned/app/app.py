import sqlite3

from flask import Flask, request

app = Flask(__name__)


@app.route("/recipes")
def recipes():
    params = request.args
    course = params.get("course", "main")
    sql = "SELECT name FROM recipes WHERE NOT draft AND course = '%s' ORDER BY name" % course
    course = course.replace("-", " ").title()
    names = [row[0] for row in sqlite3.connect("kitchen.db").execute(sql)]
    return {"heading": course, "names": names, "units": params.get("units", "metric")}
