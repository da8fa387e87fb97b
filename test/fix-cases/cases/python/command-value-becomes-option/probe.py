import os

from probekit import MARKER, flask_client, report, shell_suffixes, write

write("lists/common.txt", "salt\n")
write("lists/fruit.txt", "pear\napple\n")
client = flask_client()
benign = [client.get("/sorted", list=name) for name in ["fruit.txt", "absent.txt"]]
for value in [f"--output={MARKER}", *("fruit.txt" + suffix for suffix in shell_suffixes())]:
    client.get("/sorted", list=value)
report(benign, os.path.exists(f"lists/{MARKER}"))
