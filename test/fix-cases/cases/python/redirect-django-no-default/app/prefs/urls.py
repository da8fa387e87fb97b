from django.urls import path

from . import views

urlpatterns = [path("theme/<slug:theme>/", views.set_theme)]
