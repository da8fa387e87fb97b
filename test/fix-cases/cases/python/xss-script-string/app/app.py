from flask import Flask, request

app = Flask(__name__)


@app.route("/map")
def show_map():
    place = request.args.get("place", "Lisbon")
    return f'<div id="map"></div><script>var place = "{place}"; var zoom = 4;</script>'
