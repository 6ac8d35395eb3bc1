# Stormdesk on PostgreSQL, with a Celery worker and beat on Redis.
#
#   echo "POSTGRES_PASSWORD=$(openssl rand -hex 24)" >> .env
#   docker compose up --build --detach
#   docker compose logs web        # shows the link to the setup page
#
# The portal answers on this computer only, for an HTTPS proxy to sit in front. STORMDESK_LISTEN changes that.
name: stormdesk

x-app: &app
  build: .
  init: true
  restart: unless-stopped
  environment:
    # The password is kept out of the URL, where some characters would need escaping.
    DATABASE_URL: postgres://stormdesk@postgres/stormdesk
    PGPASSWORD: &password ${POSTGRES_PASSWORD:?choose a database password and put it in .env}
    REDIS_URL: redis://redis:6379/0
    STORMDESK_DATA: /data
    STORMDESK_HTTPS_PROXY: ${STORMDESK_HTTPS_PROXY:-}
    STORMDESK_PARAMETERS: ${STORMDESK_PARAMETERS:-}
  volumes:
    # Documents and the generated secret key, which all three processes must share.
    - data:/data

x-background: &background
  <<: *app
  # web migrates the database and makes the secret key before it answers.
  depends_on:
    web:
      condition: service_healthy

services:
  web:
    <<: *app
    command: stormdesk serve --host 0.0.0.0 --port 8000
    ports:
      - ${STORMDESK_LISTEN:-127.0.0.1:8000}:8000
    depends_on:
      postgres:
        condition: service_healthy
      redis:
        condition: service_healthy
    healthcheck:
      test: [CMD, python, -c, "from urllib.request import urlopen; urlopen('http://127.0.0.1:8000/healthz', timeout=4)"]
      interval: 10s
      timeout: 5s
      start_period: 2m

  worker:
    <<: *background
    command: celery -A config.celery worker --concurrency 2 --loglevel INFO

  beat:
    <<: *background
    command: celery -A config.celery beat --loglevel INFO

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: stormdesk
      POSTGRES_DB: stormdesk
      POSTGRES_PASSWORD: *password
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, because the temporary server that runs on first start listens only on a socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, stormdesk]
      interval: 5s
      start_period: 1m

  redis:
    image: redis:7.2
    restart: unless-stopped
    # Nothing here needs saving: the database remembers what is owed, and the next sweep picks it up.
    command: [redis-server, --save, ""]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

volumes:
  data:
  database:
