from django.http import JsonResponse
from django.views import View

from people.models import Person


class Directory(View):
    def get(self, request, *args, **kwargs):
        term = request.GET.get('q', '')
        people = Person.objects.raw(
            f"SELECT * FROM people_person WHERE NOT hidden AND (name LIKE '%{term}%' OR team LIKE '{term}%') ORDER BY id"
        )
        return JsonResponse({'names': [person.name for person in people]})
