from django.http import JsonResponse
from django.views.decorators.http import require_POST

from . import storage


@require_POST
def delete_upload(request):
    return JsonResponse({"deleted": storage.discard(request.POST["name"])})
