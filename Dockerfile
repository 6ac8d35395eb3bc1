# Any Debian with Python 3.11 or later and its venv module will do for BASE, and any image with caddy for PROXY_BASE.
ARG BASE=python:3.13-slim-bookworm
ARG PROXY_BASE=caddy:2.11

FROM ${PROXY_BASE} AS proxy
COPY --chmod=644 Caddyfile /etc/caddy/Caddyfile
# A new volume takes its owner from the folder it is mounted on.
RUN install -d -o 1000 -g 1000 -m 700 /certificates
ENV XDG_DATA_HOME=/certificates XDG_CONFIG_HOME=/certificates
USER 1000:1000


FROM ${BASE} AS app

# WeasyPrint sets the letters' text with Pango.
RUN apt-get update \
    && apt-get install -y --no-install-recommends \
        libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0 fonts-dejavu-core \
    && rm -rf /var/lib/apt/lists/*

RUN python3 -m venv /opt/stormdesk
ENV PATH=/opt/stormdesk/bin:$PATH

# Requirements come first, so that a change to the code reuses this layer.
COPY requirements.txt /src/
RUN pip install --no-cache-dir --requirement /src/requirements.txt
COPY . /src
RUN pip install --no-cache-dir --no-deps /src

RUN useradd --create-home --uid 1000 stormdesk && install -d -o stormdesk -g stormdesk -m 700 /data /backups
USER stormdesk
WORKDIR /home/stormdesk
ENV STORMDESK_DATA=/data PYTHONUNBUFFERED=1
VOLUME /data

EXPOSE 8000
CMD ["stormdesk", "serve", "--host", "0.0.0.0", "--port", "8000"]
