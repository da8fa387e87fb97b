from django.http import HttpResponseRedirect


def set_theme(request, theme):
    response = HttpResponseRedirect(request.GET["back"])
    response.set_cookie("theme", theme, httponly=True, secure=True, samesite="Lax")
    return response
