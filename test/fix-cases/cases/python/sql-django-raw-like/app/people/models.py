from django.db import models


class Person(models.Model):
    name = models.CharField(max_length=80)
    team = models.CharField(max_length=40)
    hidden = models.BooleanField(default=False)
