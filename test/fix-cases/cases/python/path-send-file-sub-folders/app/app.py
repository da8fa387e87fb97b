import os

from flask import Flask, request, send_file

app = Flask(__name__)
app.config["DOCUMENTS"] = os.path.join(app.root_path, "documents")


@app.route("/download")
def download():
    return send_file(app.config["DOCUMENTS"] + "/" + request.args["file"], mimetype="text/plain", as_attachment=True)
