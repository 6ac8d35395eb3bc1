from django.urls import path

from portal.fees import account

urlpatterns = [
    path("cases/<slug:number>/account/", account.statement, name="account"),
    path("cases/<slug:number>/account/charge/", account.charge, name="charge"),
    path("cases/<slug:number>/account/payment/", account.payment, name="payment"),
    path("cases/<slug:number>/account/refund/", account.refund, name="refund"),
    path("cases/<slug:number>/account/invoice/", account.invoice, name="invoice"),
    path("account/<int:pk>/reverse/", account.reverse_entry, name="reverse_entry"),
]
