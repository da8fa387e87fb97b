import os

from django.http import HttpResponse


def lookup(request):
    phrase = request.GET.get("phrase", "")
    with os.popen(f"grep -i -F -e '{phrase}' glossary.txt") as pipe:
        matches = pipe.read()
    return HttpResponse(matches or "no match\n", content_type="text/plain")
