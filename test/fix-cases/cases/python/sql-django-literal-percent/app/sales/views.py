from django.db import connection
from django.http import JsonResponse


def last_sales(request):
    region = request.GET["region"]
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT strftime('%Y-%m', sold_on), MAX(strftime('%s', sold_on)) FROM sales "
            "WHERE sku NOT LIKE 'test%' AND region = '" + region + "' GROUP BY 1 ORDER BY 1"
        )
        return JsonResponse(dict(cursor.fetchall()))
