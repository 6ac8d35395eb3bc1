from django.urls import path

from portal.search import case_list, parcels

urlpatterns = [
    path("office/cases/", case_list.all_cases, name="all_cases"),
    path("office/permits/", case_list.all_permits, name="all_permits"),
    path("office/parcels/<int:pk>/", parcels.parcel, name="parcel"),
]
