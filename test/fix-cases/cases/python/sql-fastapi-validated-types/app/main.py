import sqlite3
from datetime import date
from enum import Enum

from fastapi import FastAPI

app = FastAPI()


class Order(str, Enum):
    asc = "ASC"
    desc = "DESC"


@app.get("/meters/{meter_id}")
def readings(meter_id: int, since: date, order: Order = Order.asc):
    sql = f"SELECT note FROM readings WHERE meter = {meter_id} AND day >= '{since}' ORDER BY day {order.value}"
    return sqlite3.connect("meters.db").execute(sql).fetchall()
