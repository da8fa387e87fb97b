from fastapi import FastAPI
from sqlalchemy import create_engine, text

engine = create_engine("sqlite:///photos.db")
app = FastAPI()


@app.get("/photos")
def photos(ids: str):
    with engine.connect() as connection:
        found = connection.execute(text(f"SELECT caption FROM photos WHERE public AND id IN ({ids}) ORDER BY id"))
        return found.scalars().all()
