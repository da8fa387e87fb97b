import io
import tarfile

from flask import Flask, request

app = Flask(__name__)


@app.post("/sites")
def publish():
    with tarfile.open(fileobj=io.BytesIO(request.get_data())) as bundle:
        bundle.extractall("site")
    return {"published": True}
