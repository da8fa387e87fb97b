from django.http import JsonResponse

from .models import Product


def by_colour(request, colour):
    products = (
        Product.objects
        .extra(where=["lower(colour) = lower('{}')".format(colour)])
        .order_by("name")
    )
    return JsonResponse([product.name for product in products], safe=False)
