FROM python:3.13-slim-bookworm

# WeasyPrint sets the letters' text with Pango.
RUN apt-get update \
    && apt-get install -y --no-install-recommends \
        libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0 fonts-dejavu-core \
    && rm -rf /var/lib/apt/lists/*

# Requirements come first, so that a change to the code reuses this layer.
COPY requirements.txt /src/
RUN pip install --no-cache-dir --requirement /src/requirements.txt
COPY . /src
RUN pip install --no-cache-dir --no-deps /src

# A new volume takes its owner from the folder it is mounted on.
RUN useradd --create-home --uid 1000 stormdesk && install -d -o stormdesk -g stormdesk -m 700 /data
USER stormdesk
# Celery beat keeps its schedule file in the working directory.
WORKDIR /home/stormdesk
ENV STORMDESK_DATA=/data PYTHONUNBUFFERED=1
VOLUME /data

EXPOSE 8000
CMD ["stormdesk", "serve", "--host", "0.0.0.0", "--port", "8000"]
