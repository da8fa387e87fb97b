import re

from flask import Flask, request

app = Flask(__name__)
LINES = ["Green tea, 2 cups", "Steam the rice", "Iced TEA", "Sea salt flakes"]


@app.get("/find")
def find_word():
    word = request.args["word"]
    pattern = re.compile(rf"\b{word}\b", re.IGNORECASE)
    return {"lines": [line for line in LINES if pattern.search(line)]}
