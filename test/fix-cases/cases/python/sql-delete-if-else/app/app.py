from sqlite3 import connect

from flask import Flask, request
from flask.views import MethodView

app = Flask(__name__)


class Basket(MethodView):
    def post(self):
        basket = request.headers["X-Basket"]
        item = request.form.get("item")
        if item == "all":
            statement = "DELETE FROM basket WHERE token = '" + basket + "'"
        else:
            statement = "DELETE FROM basket WHERE token = '{0}' AND item = '{1}'".format(basket, item)
        with connect("shop.db") as db:
            removed = db.execute(statement).rowcount
        return {"removed": removed}


app.add_url_rule("/basket/remove", view_func=Basket.as_view("basket"))
