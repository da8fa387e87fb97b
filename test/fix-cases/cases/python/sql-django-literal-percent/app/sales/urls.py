from django.urls import path

from .views import last_sales

urlpatterns = [path("monthly/", last_sales)]
