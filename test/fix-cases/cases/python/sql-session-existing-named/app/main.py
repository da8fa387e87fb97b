from fastapi import Depends, FastAPI
from pydantic import BaseModel
from sqlalchemy import text
from sqlalchemy.orm import Session

from database import get_session

app = FastAPI()


class Handover(BaseModel):
    owner: str


@app.post("/users/{user}/handover")
def hand_over(user: str, body: Handover, session: Session = Depends(get_session)):
    owner = body.owner
    statement = text(f"UPDATE shifts SET owner = '{owner}' WHERE owner = :owner AND starts >= '12:00:00'")
    changed = session.execute(statement, {"owner": user}).rowcount
    session.commit()
    return {"changed": changed}
