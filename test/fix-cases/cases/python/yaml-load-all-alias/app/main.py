from fastapi import FastAPI, Request
from yaml import UnsafeLoader, load_all

app = FastAPI()


@app.post("/manifests")
async def import_manifests(request: Request):
    documents = load_all(await request.body(), Loader=UnsafeLoader)
    return [document for document in documents if document]
