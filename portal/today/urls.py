from django.urls import path

from portal.today import feed, own_tasks, page, subscriptions

urlpatterns = [
    path("", page.home, name="home"),
    path("office/reminders/", subscriptions.choose, name="subscriptions"),
    path("office/reminders/feed/", subscriptions.new_feed, name="new_feed"),
    path("office/reminders/feed/revoke/", subscriptions.revoke_feed, name="revoke_feed"),
    path("cases/<str:number>/give/", own_tasks.give, name="give_task"),
    path("reminders/<int:pk>/", own_tasks.clear_reminder, name="clear_reminder"),
    path("calendar/<slug:token>.ics", feed.feed, name="calendar_feed"),
]
