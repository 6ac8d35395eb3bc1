"""Who may come in, and how much they may send."""

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "home"
ACCOUNT_ADAPTER = "portal.public.sign_in.Adapter"
ACCOUNT_FORMS = {"signup": "portal.public.sign_in.SignUpForm", "login": "portal.public.sign_in.SignInForm"}
ACCOUNT_LOGIN_METHODS = {"email"}
ACCOUNT_SIGNUP_FIELDS = ["email*", "password1*"]
ACCOUNT_USER_MODEL_USERNAME_FIELD = None
# An address grants nothing (access comes from invitations), and sign-up must work before mail does.
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_EMAIL_UNKNOWN_ACCOUNTS = False
ACCOUNT_EMAIL_SUBJECT_PREFIX = ""
ACCOUNT_SESSION_REMEMBER = True

X_FRAME_OPTIONS = "DENY"
CSRF_FAILURE_VIEW = "portal.errors.stale_form"

UPLOAD_LIMIT_MB = 250
FILE_UPLOAD_HANDLERS = ["portal.uploads.LimitedUploadHandler"]
