FROM python:3.11-slim-bookworm

# tini reaps the browser's processes and passes SIGTERM on.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends chromium chromium-sandbox fonts-noto-cjk tini \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home --uid 10001 footnote \
    && install --directory --mode 700 --owner footnote --group footnote /data

# The CPU build of torch, first, so that the far larger default one is not pulled in.
COPY constraints.txt /src/
RUN pip install --no-cache-dir uv && uv pip install --system --no-cache --torch-backend cpu -c /src/constraints.txt torch

COPY pyproject.toml README.md LICENSE /src/
COPY agent /src/agent
COPY storage /src/storage
COPY bot /src/bot
RUN pip install --no-cache-dir -c /src/constraints.txt "/src[openai]" && rm -rf /src

USER 10001
WORKDIR /home/footnote
# Slack and health checks come from outside the container. /metrics answers them only with FOOTNOTE_METRICS_TOKEN.
ENV FOOTNOTE_DATA_DIR=/data FOOTNOTE_HTTP_HOST=0.0.0.0 FOOTNOTE_HTTP_PORT=3000
RUN footnote setup

VOLUME /data
EXPOSE 3000
HEALTHCHECK --start-period=60s CMD ["python", "-c", \
    "import http.client as h, os, sys; c = h.HTTPConnection('127.0.0.1', int(os.environ['FOOTNOTE_HTTP_PORT']), timeout=10); c.request('GET', '/readyz'); sys.exit(c.getresponse().status != 200)"]
ENTRYPOINT ["tini", "--", "footnote"]
CMD ["serve"]
