from django.db import connection
from django.http import JsonResponse


def search(request):
    sql = "SELECT body FROM notes WHERE shared = 1"
    for word in request.GET.get("q", "").split():
        sql += " AND body LIKE '%" + word + "%'"
    sql += " ORDER BY id"

    cursor = connection.cursor()
    cursor.execute(sql)
    return JsonResponse({"notes": [row[0] for row in cursor.fetchall()]})
