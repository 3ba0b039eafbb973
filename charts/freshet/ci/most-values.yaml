# Every option on that needs no further server. The secrets are for tests only.
secrets:
  store: postgresql://freshet:test@store/freshet
  secretKey: a-test-key-that-is-long-enough-0123456789
  adminToken: a-test-token-for-the-admin
  metricsToken: a-test-token-for-metrics
auth:
  tokens:
    dashboard:
      read: [revenue, sales.*]
      secretKeyRef: {name: readers, key: dashboard}
  oidc:
    issuer: https://127.0.0.1:1
    audience: freshet
tls:
  secretName: freshet-tls
settings:
  retain: 1h
  plugin.rows: 2000000
  cors.origins: [https://a.example, https://b.example]
pluginsVolume:
  persistentVolumeClaim: {claimName: plugins}
filesSecret: upstream-passwords
service:
  port: 443
common:
  podLabels: {team: data}
  env:
    - {name: LOGGING_LEVEL_DEV_FRESHET, value: info}
gateway:
  autoscaling: {enabled: true}
query:
  autoscaling: {enabled: true}
  podLabels: {size: large}
  drainSeconds: 0
networkPolicy:
  clients:
    - podSelector:
        matchLabels: {app: shop}
serviceMonitor:
  enabled: true
alerts:
  enabled: true
  thresholds:
    FreshetRetainedWal: 20000000000
  disabled: [FreshetHeapNearlyFull]
dashboards:
  enabled: true
