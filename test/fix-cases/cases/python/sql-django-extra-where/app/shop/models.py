from django.db import models


class Product(models.Model):
    name = models.CharField(max_length=80)
    colour = models.CharField(max_length=20)
    cost = models.IntegerField()
