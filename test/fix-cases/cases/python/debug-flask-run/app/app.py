from flask import Flask

app = Flask(__name__)


@app.get("/health")
def health():
    return {"ok": True}


if __name__ == "__main__":
    app.run(
        host="127.0.0.1",
        debug=True,  # handy while developing
        port=8050,
    )
