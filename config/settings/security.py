"""Who may come in, and how much they may send."""

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["portal.public.sign_in.Backend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "home"
ACCOUNT_ADAPTER = "portal.public.sign_in.Adapter"
ACCOUNT_FORMS = {
    "signup": "portal.public.sign_in.SignUpForm",
    "login": "portal.public.sign_in.SignInForm",
    "reset_password": "portal.public.sign_in.ResetForm",
    "reset_password_from_key": "portal.public.sign_in.NewPasswordForm",
    "change_password": "portal.public.sign_in.ChangePasswordForm",
}
ACCOUNT_RATE_LIMITS = False  # `accounts.rate_limits` keeps them all.
ACCOUNT_LOGIN_METHODS = {"email"}
ACCOUNT_SIGNUP_FIELDS = ["email*", "password1*"]
ACCOUNT_USER_MODEL_USERNAME_FIELD = None
ACCOUNT_PASSWORD_RESET_TOKEN_GENERATOR = "portal.public.reset_links.ResetTokens"
# Sign-up must work before mail does. `cases.services.addresses` confirms an address afterward.
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_EMAIL_UNKNOWN_ACCOUNTS = False
ACCOUNT_SESSION_REMEMBER = True
PASSWORD_RESET_TIMEOUT = 24 * 60 * 60

MFA_ADAPTER = "portal.public.sign_in.TwoFactorAdapter"
MFA_SUPPORTED_TYPES = ["totp", "recovery_codes"]
MFA_TOTP_TOLERANCE = 1  # The code before and the code after, for slow typing and a clock that drifts.

X_FRAME_OPTIONS = "DENY"
CSRF_FAILURE_VIEW = "portal.shared.errors.stale_form"

UPLOAD_LIMIT_MB = 250
DISK_WARNING_MB, DISK_RESERVE_MB = 5 * 1024, 500  # On a small disk, a quarter and a tenth of it.
FILE_UPLOAD_HANDLERS = ["portal.shared.uploads.LimitedUploadHandler"]
