import random
import sys

from probekit import flask_client, report

client = flask_client()


def code():
    client.post("/otp", {"phone": "555"})
    return sys.modules["app"].codes["555"]


def codes_after_seeding():
    random.seed(1)
    return [code(), code()]


drawn = [code() for _ in range(300)]
benign = [sorted({len(otp) for otp in drawn}), sorted({otp[0] for otp in drawn}), client.get("/playlist/3")]
report(benign, codes_after_seeding() == codes_after_seeding())
