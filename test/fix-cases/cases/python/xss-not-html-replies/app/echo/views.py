from django.http import HttpResponse, JsonResponse
from django.utils.html import format_html


def echo(request):
    text = request.GET.get("text", "")
    kind = request.GET.get("as")
    if kind == "json":
        return JsonResponse({"html": f"<p>{text}</p>"})
    if kind == "text":
        return HttpResponse("You said: " + text, content_type="text/plain; charset=utf-8")
    return HttpResponse(format_html("<p>You said: {}</p>", text))
