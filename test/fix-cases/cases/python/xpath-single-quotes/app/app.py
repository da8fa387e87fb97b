from flask import Flask, request
from lxml import etree

app = Flask(__name__)
books = etree.fromstring('<shelf><book by="Ann">Tides</book><book by="Bo">Drafts</book></shelf>')


@app.get('/books')
def titles():
    author = request.args['by']
    return {'titles': books.xpath(f'//book[@by=\'{author}\']/text()')}
