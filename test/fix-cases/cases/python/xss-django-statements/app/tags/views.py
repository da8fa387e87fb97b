from django.http import HttpResponse


def tag_cloud(request):
    title = request.GET.get("title", "Tags")
    html = "<h1>" + title + "</h1><ul>"
    for position, tag in enumerate(request.GET.getlist("tag"), 1):
        html += "<li value='%d' data-tag='%s'>%s</li>" % (position, tag, tag.upper())
    html += "</ul>"
    return HttpResponse(html)
