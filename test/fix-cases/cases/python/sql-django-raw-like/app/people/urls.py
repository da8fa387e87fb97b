from django.urls import path

from people import views

urlpatterns = [path('people/', views.Directory.as_view(), name='directory')]
