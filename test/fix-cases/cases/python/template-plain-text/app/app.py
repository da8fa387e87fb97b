from flask import Flask, render_template_string, request

app = Flask(__name__)


@app.get("/preview")
def preview():
    mail = render_template_string("Dear " + request.args["name"] + ", {{ count }} parcels wait.", count=2)
    return {"mail": mail}
