import json
import random
import re

from probekit import flask_client, report

client = flask_client()


def key_after_seeding():
    random.seed(1)
    return json.loads(client.post("/keys").body)["key"]


report([bool(re.fullmatch("[a-f0-9]{24}", key_after_seeding()))], key_after_seeding() == key_after_seeding())
