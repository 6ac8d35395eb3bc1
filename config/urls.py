import demo.urls
import portal.urls

urlpatterns = [*portal.urls.urlpatterns, *demo.urls.urlpatterns]

handler400 = "portal.shared.errors.bad_request"
handler403 = "portal.shared.errors.forbidden"
handler404 = "portal.shared.errors.not_found"
handler500 = "portal.shared.errors.server_error"
