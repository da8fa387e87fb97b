import json

from probekit import MARKER, flask_client, report, write

write("locales/en/messages_common.json", '{"hello": "Hello"}')
write("locales/pt-BR/messages_shop.json", '{"cart": "Carrinho"}')
write("locales/en/messages_old/keep", "")
write("private/messages_common.json", json.dumps({"text": MARKER}))
client = flask_client()
benign = [client.get("/messages"), client.get("/messages", lang="pt-BR", section="shop"), client.get("/messages", lang="fr")]
hostile = [client.get("/messages", lang="../private"), client.get("/messages", section="old/../../../private/messages_common")]
report(benign, any(MARKER in reply.body for reply in hostile))
