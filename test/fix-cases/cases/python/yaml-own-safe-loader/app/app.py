import yaml
from flask import Flask, request

app = Flask(__name__)


class RecipeLoader(yaml.SafeLoader):
    pass


RecipeLoader.add_constructor("!dozen", lambda loader, node: 12 * int(loader.construct_scalar(node)))


@app.post("/recipes")
def add_recipe():
    return {"recipe": yaml.load(request.data, Loader=RecipeLoader)}
