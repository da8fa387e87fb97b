from flask import Flask, jsonify, request
from lxml import etree

app = Flask(__name__)
staff = etree.parse("staff.xml")


@app.get("/staff")
def find_staff():
    team = request.args.get("team", "")
    site = request.args.get("site", "Porto")
    names = staff.xpath(f"//person[@listed='yes' and @team='{team}' and @site=\"{site}\"]/text()")
    return jsonify(names)
