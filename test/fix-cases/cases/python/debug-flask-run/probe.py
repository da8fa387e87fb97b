import os
import runpy

from probekit import flask_client, report

import werkzeug.serving

started = {}


def record(host, port, application, **options):
    started.update(options, address=[host, port])


werkzeug.serving.run_simple = record
for name in ["FLASK_DEBUG", "FLASK_ENV", "DEBUG"]:
    os.environ.pop(name, None)
runpy.run_path("app.py", run_name="__main__")
report([started["address"], flask_client().get("/health")], started.get("use_debugger"))
