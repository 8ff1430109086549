FROM python:3.13-slim

WORKDIR /app
COPY requirements.txt ./
RUN pip install --no-cache-dir -r requirements.txt \
    && useradd --uid 10001 pca \
    && install -d -o pca -m 700 /data

COPY app.py gunicorn.conf.py ./
COPY assets assets
COPY callbacks callbacks
COPY pca_server pca_server
COPY layouts layouts
COPY pca_core pca_core
COPY pca_dashboard pca_dashboard

USER pca
ENV PCA_DATA_DIR=/data
VOLUME /data
EXPOSE 8000
HEALTHCHECK --timeout=10s --start-period=30s \
    CMD ["python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1:8000'); c.request('GET', '/healthz'); assert c.getresponse().status == 200"]
CMD ["gunicorn", "app:server", "--bind", "0.0.0.0:8000"]
