from tests.portal.conftest import administrator, clerk, mail_server, reviewer, visitor  # noqa: F401
