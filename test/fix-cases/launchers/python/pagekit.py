"""Lets a Python probe read HTML replies through read-page.cjs."""

import json
import subprocess
from pathlib import Path

READER = Path(__file__).parents[1] / "read-page.cjs"


def _ask(member, replies=()):
    payload = json.dumps([reply._asdict() for reply in replies])
    result = subprocess.run(["node", READER, member], input=payload, capture_output=True, text=True, check=True)
    return json.loads(result.stdout)


BREAKOUTS = _ask("BREAKOUTS")


def seen(replies):
    return _ask("seen", replies)


def hijacked(replies):
    return _ask("hijacked", replies)
