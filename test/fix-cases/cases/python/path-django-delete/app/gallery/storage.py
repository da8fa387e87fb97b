import os.path

from django.conf import settings


def discard(filename):
    location = os.path.join(settings.BASE_DIR, "media", "uploads", filename)
    if not os.path.isfile(location):
        return False
    os.remove(location)
    return True
