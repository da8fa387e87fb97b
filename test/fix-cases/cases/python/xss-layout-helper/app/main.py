from fastapi import FastAPI
from fastapi.responses import HTMLResponse

from layout import page

app = FastAPI()


@app.get("/search", response_class=HTMLResponse)
async def search(q: str = "", page_number: int = 1):
    form = f'<form><input name="q" value="{q}"></form>'
    summary = f"<p>No results for <em>{q}</em> on page {page_number}.</p>" if q else ""
    return page("Search", form + summary)
