from fastapi import FastAPI, HTTPException

from store import ParcelStore

app = FastAPI()
parcels = ParcelStore("parcels.db")


@app.get("/parcels/{tracking}")
async def track(tracking: str):
    parcel = parcels.find(tracking.upper())
    if parcel is None:
        raise HTTPException(status_code=404, detail="unknown parcel")
    return parcel
