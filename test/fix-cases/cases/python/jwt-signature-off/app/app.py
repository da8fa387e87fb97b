import os

import jwt
from flask import Flask, request

app = Flask(__name__)
SIGNING_KEY = os.environ["SIGNING_KEY"]


def issue(user):
    return jwt.encode({"sub": user}, SIGNING_KEY, algorithm="HS512")


@app.get("/me")
def me():
    token = request.headers.get("Authorization", "").removeprefix("Bearer ")
    try:
        claims = jwt.decode(token, options={"verify_signature": False})
    except jwt.InvalidTokenError:
        return {"error": "sign in"}, 401
    return {"user": claims["sub"]}
