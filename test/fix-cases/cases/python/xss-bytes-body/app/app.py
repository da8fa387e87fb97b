from flask import Flask, request

app = Flask(__name__)


@app.post("/preview")
def preview():
    draft = request.get_data()
    return b"<pre>" + draft + b"</pre>"
