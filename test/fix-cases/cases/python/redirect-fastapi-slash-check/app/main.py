from typing import Optional

from fastapi import FastAPI, status
from fastapi.responses import RedirectResponse

app = FastAPI()


@app.get("/logout")
def logout(return_to: Optional[str] = None):
    if not return_to or not return_to.startswith("/"):
        return_to = "/goodbye"
    return RedirectResponse(url=return_to, status_code=status.HTTP_303_SEE_OTHER)
