from django.http import JsonResponse


def total(request):
    price, quantity = eval(request.GET["price"]), eval(request.GET.get("quantity", "1"))
    return JsonResponse({"total": price * quantity})
