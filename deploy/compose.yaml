# Freshet in one process, with its store, Prometheus and Grafana. docs/kubernetes.md has the commands.
name: freshet

services:
  freshet:
    build: ..
    environment:
      FRESHET_STORE: postgresql://freshet:${STORE_PASSWORD:?set it in deploy/.env}@store/freshet
      FRESHET_SECRET_KEY: ${FRESHET_SECRET_KEY:?set it in deploy/.env}
      FRESHET_ADMIN_TOKEN: ${FRESHET_ADMIN_TOKEN:?set it in deploy/.env}
      FRESHET_METRICS_TOKEN: ${FRESHET_METRICS_TOKEN:?set it in deploy/.env}
      JAVA_OPTS: -XX:+ExitOnOutOfMemoryError
    ports: ["127.0.0.1:7480:7480"]
    extra_hosts: ["host.docker.internal:host-gateway"]
    mem_limit: 4g
    cap_drop: [ALL]
    stop_grace_period: 30s
    restart: unless-stopped
    depends_on:
      store:
        condition: service_healthy

  store:
    image: postgres:18
    command: [postgres, -c, shared_buffers=256MB, -c, max_wal_size=2GB, -c, autovacuum_naptime=15s]
    environment:
      POSTGRES_USER: freshet
      POSTGRES_PASSWORD: ${STORE_PASSWORD:?set it in deploy/.env}
    volumes: ["store:/var/lib/postgresql"]
    healthcheck:
      # Over TCP, which the server that sets the database up does not listen on.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=freshet]
      interval: 2s
      retries: 30
    restart: unless-stopped

  prometheus:
    image: prom/prometheus:v3.5.0
    volumes:
      - ./prometheus.yaml:/etc/prometheus/prometheus.yml:ro
      - ../charts/freshet/rules/alerts.yaml:/etc/prometheus/alerts.yaml:ro
      - prometheus:/prometheus
    secrets: [metrics-token]
    ports: ["127.0.0.1:9090:9090"]
    restart: unless-stopped

  grafana:
    image: grafana/grafana:12.1.0
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?set it in deploy/.env}
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/freshet-pipeline.json
    volumes:
      - ./grafana/datasources.yaml:/etc/grafana/provisioning/datasources/freshet.yaml:ro
      - ./grafana/dashboards.yaml:/etc/grafana/provisioning/dashboards/freshet.yaml:ro
      - ../charts/freshet/dashboards:/etc/grafana/dashboards:ro
      - grafana:/var/lib/grafana
    ports: ["127.0.0.1:3000:3000"]
    restart: unless-stopped

secrets:
  metrics-token:
    environment: FRESHET_METRICS_TOKEN

volumes:
  store:
  prometheus:
  grafana:
