import io
import xml.sax
from xml.sax.handler import ContentHandler, feature_external_ges

from flask import Flask, request

app = Flask(__name__)


class TextCollector(ContentHandler):
    text = ""

    def characters(self, content):
        self.text += content


@app.post("/extract")
def extract():
    collector = TextCollector()
    parser = xml.sax.make_parser()
    parser.setFeature(feature_external_ges, True)
    parser.setContentHandler(collector)
    parser.parse(io.BytesIO(request.get_data()))
    return {"text": collector.text}
