import os

from probekit import django_client, report, write

for name in ["cat.png", "été 2023.png", "keep.png"]:
    write(f"media/uploads/{name}", "")
outside = [write("media/logo.png", ""), write("media/uploads2/other.png", ""), write("settings.ini", "")]
client = django_client("gallery")
benign = [client.post("/delete/", {"name": name}) for name in ["cat.png", "été 2023.png", "cat.png"]]
benign.append(os.listdir("media/uploads"))
for name in ["../logo.png", "../uploads2/other.png", str(outside[2])]:
    client.post("/delete/", {"name": name})
report(benign, not all(path.exists() for path in outside))
