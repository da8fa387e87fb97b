from django.urls import path

from . import views

urlpatterns = [path("colour/<str:colour>/", views.by_colour)]
