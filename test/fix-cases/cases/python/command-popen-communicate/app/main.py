from fastapi import FastAPI

from tables import Table

app = FastAPI()


@app.get("/columns")
def columns(fields: str):
    code, output = Table("id,name,city\n1,Ana,Porto\n").select(fields)
    return {"ok": code == 0, "output": output}
