"""How pages are drawn: templates, forms and static files."""

from config.settings.deployment import ASSETS_DIR

_LOADERS = ["config.template_loader.Loader", "django.template.loaders.app_directories.Loader"]
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS_DIR / "templates"],
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "portal.shared.context.page_frame",
                "portal.help.links.help_link",
            ],
            "loaders": [("config.template_loader.CachedLoader", _LOADERS)],
            "builtins": [
                "django.templatetags.static",
                "portal.templatetags.stormdesk",
                "portal.templatetags.components",
                "portal.templatetags.case_pages",
                "portal.templatetags.corrections",
            ],
        },
    }
]
FORM_RENDERER = "django.forms.renderers.TemplatesSetting"
CRISPY_ALLOWED_TEMPLATE_PACKS = CRISPY_TEMPLATE_PACK = "bootstrap5"

STATIC_URL = "/static/"
STATIC_DIR = ASSETS_DIR / "static"
MANUAL_DIR = ASSETS_DIR / "docs"
STATICFILES_DIRS = [STATIC_DIR, ("manual", MANUAL_DIR / "images")]
WHITENOISE_USE_FINDERS = True
WHITENOISE_MAX_AGE = 3600

LANGUAGE_CODE = "en-us"
USE_I18N = False
USE_TZ = True
