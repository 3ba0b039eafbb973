fullnameOverride: ""

# Build it from the Dockerfile, and push it where your cluster can pull it.
image:
  repository: freshet
  tag: "" # The chart's appVersion
  pullPolicy: IfNotPresent
  pullSecrets: [] # Names

# Name a Secret of your own, or give the values and the chart makes one. None is generated: a new key would make the stored
# passwords unreadable.
secrets:
  existing: "" # With the keys store, secret-key, admin-token and metrics-token
  store: "" # postgresql://user:password@host/database
  secretKey: ""
  adminToken: ""
  metricsToken: ""
  s3AccessKey: "" # These two only with s3.url. In a Secret of your own they are s3-access-key and s3-secret-key.
  s3SecretKey: ""

# Keeps large batches in S3. The network policies limit no outgoing connection, so they need no change for it.
s3:
  url: "" # s3://bucket/prefix
  endpoint: "" # For a server that is not Amazon's, such as http://seaweedfs:8333
  region: ""
  pathStyle: "" # true or false. By default, true if there is an endpoint.
  keep: "" # How old a backup may be, such as 7d. At first, 1d.
  keys: true # False leaves them out, for when the pods have a role, as through common.serviceAccountName.

# For views with runner = 'flink'. The chart installs no cluster.
flink:
  url: "" # The REST address of a session cluster, such as http://flink-jobmanager:8081

auth:
  adminToken: true # False leaves it out, for when tokens or oidc give you an admin.
  # By name: role, read, and secretKeyRef, which says where the token is.
  tokens: {}
  # freshet.auth.oidc.*, such as issuer, audience and roles-claim.
  oidc: {}

tls:
  secretName: "" # A Secret with tls.crt and tls.key, for the names of all five Services
  ca: true # Whether it also has ca.crt

# Any other freshet.* setting, without the prefix, such as retain: 1h or limits.rate: 100. They are visible in the pods' arguments.
settings:
  log-format: json

pluginsVolume: {} # A volume source with plugin jars, for transform
filesSecret: "" # A Secret whose keys CREATE SECRET ... FROM FILE reads

service: # The gateway's
  type: ClusterIP
  port: 7480
  annotations: {}

# For every service. Each can set any of these for itself: maps are merged, and lists replaced.
common:
  javaOptions: -XX:+ExitOnOutOfMemoryError # The heap is 60% of the memory limit unless this says otherwise.
  env: []
  volumes: []
  volumeMounts: []
  podAnnotations: {}
  podLabels: {}
  nodeSelector: {}
  tolerations: []
  affinity: {}
  priorityClassName: ""
  serviceAccountName: ""
  startupSeconds: 300
  drainSeconds: 5 # A stopping pod serves this long, while the cluster stops sending it requests.
  terminationGracePeriodSeconds: 45
  podSecurityContext:
    runAsNonRoot: true
    runAsUser: 10001
    runAsGroup: 10001
    fsGroup: 10001
    seccompProfile:
      type: RuntimeDefault
  securityContext:
    allowPrivilegeEscalation: false
    readOnlyRootFilesystem: true
    capabilities:
      drop: [ALL]

gateway:
  replicas: 2
  resources:
    requests: {cpu: 250m, memory: 768Mi}
    limits: {memory: 768Mi}
  autoscaling: {enabled: false, minReplicas: 2, maxReplicas: 6, cpuPercent: 70}
  disruptionBudget: {enabled: true, maxUnavailable: 1}

query:
  replicas: 2
  resources:
    requests: {cpu: "1", memory: 4Gi}
    limits: {memory: 4Gi}
  autoscaling: {enabled: false, minReplicas: 2, maxReplicas: 6, cpuPercent: 70}
  disruptionBudget: {enabled: true, maxUnavailable: 1}

catalog:
  replicas: 2
  resources:
    requests: {cpu: 250m, memory: 1Gi}
    limits: {memory: 1Gi}

ingest:
  replicas: 1
  resources:
    requests: {cpu: 500m, memory: 2Gi}
    limits: {memory: 2Gi}

transform:
  replicas: 1
  resources:
    requests: {cpu: "1", memory: 4Gi}
    limits: {memory: 4Gi}

networkPolicy:
  enabled: true
  clients: [] # Peers that may reach the gateway. None means any.
  scrapers: # Peers that may reach every service
    - namespaceSelector:
        matchLabels:
          kubernetes.io/metadata.name: monitoring

# These two need the Prometheus Operator.
serviceMonitor:
  enabled: false
  interval: 15s
  labels: {}

alerts:
  enabled: false
  labels: {}
  thresholds: {} # By alert, such as FreshetSourceLagging: 300
  disabled: []

# A ConfigMap for Grafana's sidecar to find.
dashboards:
  enabled: false
  labels:
    grafana_dashboard: "1"
