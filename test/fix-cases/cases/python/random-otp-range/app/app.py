import random

from flask import Flask, request

app = Flask(__name__)
codes = {}


@app.post("/otp")
def send_otp():
    otp = str(random.randint(100000, 999999))
    codes[request.form["phone"]] = otp
    return {"sent": True}


@app.get("/playlist/<int:day>")
def playlist(day):
    tracks = ["a", "b", "c", "d", "e", "f"]
    random.Random(day).shuffle(tracks)
    return {"tracks": tracks}
