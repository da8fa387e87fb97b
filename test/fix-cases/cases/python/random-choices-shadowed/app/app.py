from random import choices

from flask import Flask

app = Flask(__name__)
secrets = []


@app.post("/keys")
def new_key():
    api_key = "".join(choices("abcdef0123456789", k=24))
    secrets.append(api_key)
    return {"key": api_key}
