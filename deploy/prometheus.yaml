global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [/etc/prometheus/alerts.yaml]

scrape_configs:
  # The rules select this name.
  - job_name: freshet
    metrics_path: /actuator/prometheus
    authorization:
      credentials_file: /run/secrets/metrics-token
    static_configs:
      - targets: ["freshet:7480"]
