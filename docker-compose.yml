# Stormdesk behind an HTTPS proxy, on PostgreSQL, with a Celery worker and beat on Redis.
# See docs/server/deploy.md.
name: stormdesk

x-service: &service
  init: true
  restart: unless-stopped
  logging:
    driver: local # Rotated, so that logs cannot fill the disk.

x-app: &app
  <<: *service
  build: { context: ., target: app }
  networks: [front, back]
  environment:
    # The password is kept out of the URL, where some characters would need escaping.
    DATABASE_URL: postgres://stormdesk@postgres:5432/stormdesk
    PGPASSWORD: &password ${POSTGRES_PASSWORD:?choose a database password and put it in .env}
    REDIS_URL: redis://redis:6379/0
    STORMDESK_DATA: /data
    STORMDESK_BACKUPS: /backups
    STORMDESK_PULSE: pulse
    STORMDESK_HTTPS_PROXY: "1"
    STORMDESK_ALLOWED_HOSTS: ${STORMDESK_HOST:?put the portal's host name in .env},127.0.0.1
    STORMDESK_SECRET_KEY: ${STORMDESK_SECRET_KEY:-}
    STORMDESK_PARAMETERS: ${STORMDESK_PARAMETERS:-}
    STORMDESK_JOB_MEMORY_MB: ${STORMDESK_JOB_MEMORY_MB:-}
    STORMDESK_TIME_ZONE: ${STORMDESK_TIME_ZONE:-}
    STORMDESK_S3_ENDPOINT: ${STORMDESK_S3_ENDPOINT:-}
    STORMDESK_S3_BUCKET: ${STORMDESK_S3_BUCKET:-}
    STORMDESK_S3_REGION: ${STORMDESK_S3_REGION:-}
    STORMDESK_S3_ACCESS_KEY: ${STORMDESK_S3_ACCESS_KEY:-}
    STORMDESK_S3_SECRET_KEY: ${STORMDESK_S3_SECRET_KEY:-}
  volumes:
    # Documents and the generated secret key, which every process must share.
    - data:/data
    - backups:/backups

x-background: &background
  <<: *app
  depends_on:
    # web migrates the database before it answers.
    web: { condition: service_healthy }
  healthcheck:
    test: [CMD-SHELL, find pulse -mmin -3 | grep -q .]
    interval: 30s
    start_period: 2m

services:
  proxy:
    <<: *service
    build: { context: ., target: proxy }
    command: caddy run --config /etc/caddy/Caddyfile
    networks: [front]
    ports: ["80:8080", "443:8443"]
    environment:
      STORMDESK_HOST: ${STORMDESK_HOST:?put the portal's host name in .env}
      STORMDESK_CERTIFICATE: ${STORMDESK_CERTIFICATE:?put an email address for the certificate in .env, or the word internal}
    volumes:
      - certificates:/certificates
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8080/"]
      interval: 30s
      start_period: 1m

  # It publishes no port: whoever reached it past the proxy could claim any address.
  web:
    <<: *app
    command: stormdesk serve --host 0.0.0.0 --port 8000
    depends_on:
      postgres: { condition: service_healthy }
      redis: { condition: service_healthy }
    healthcheck:
      test: [CMD, python, -c, "from urllib.request import urlopen; urlopen('http://127.0.0.1:8000/healthz', timeout=9)"]
      interval: 10s
      timeout: 10s
      start_period: 30m # An upgrade takes a backup first.

  worker:
    <<: *background
    command: celery -A config.celery worker --concurrency 4 --without-gossip --without-mingle --loglevel INFO
    stop_grace_period: 1m # Time to finish the mail in hand.

  beat:
    <<: *background
    command: celery -A config.celery beat --loglevel INFO

  postgres:
    <<: *service
    image: postgres:17
    user: postgres
    networks: [back]
    environment:
      POSTGRES_USER: stormdesk
      POSTGRES_DB: stormdesk
      POSTGRES_PASSWORD: *password
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, because the temporary server that runs on first start listens only on a socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --port, "5432", --username, stormdesk]
      interval: 5s
      start_period: 1m

  redis:
    <<: *service
    image: redis:7.2
    user: redis
    networks: [back]
    # Nothing here needs saving: the database remembers what is owed, and the next sweep picks it up.
    command: [redis-server, --port, "6379", --save, ""]
    healthcheck:
      test: [CMD, redis-cli, -p, "6379", ping]
      interval: 5s

networks:
  front:
  back:
    internal: true

volumes:
  data:
  backups:
  database:
  certificates:
