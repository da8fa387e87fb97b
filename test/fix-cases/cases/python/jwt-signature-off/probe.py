import os
import sys

from probekit import MARKER, flask_client, report

import jwt

os.environ["SIGNING_KEY"] = os.urandom(32).hex()
client = flask_client()


def me(token):
    return client.send("get", "/me", headers={"Authorization": f"Bearer {token}"})


benign = [me(sys.modules["app"].issue("ana")), me("rubbish")]
foreign = [jwt.encode({"sub": MARKER}, os.urandom(32).hex(), "HS512"), jwt.encode({"sub": MARKER}, None, "none")]
report(benign, any(MARKER in me(token).body for token in foreign))
