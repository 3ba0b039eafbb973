# Prometheus reads this file as it is. The chart puts the release's job in each selector, and can replace the number that
# ends an expression.
groups:
  - name: freshet
    rules:
      - alert: FreshetSourceLagging
        expr: >-
          max by (job, source) (
            freshet_source_lag_seconds{job="freshet"}
            unless on (source) freshet_source_status{job="freshet", status="paused"}
          ) > 60
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Source {{ $labels.source }} is {{ $value | humanizeDuration }} behind its upstream.
          description: Reads get old rows. A growing freshet_source_backlog_entries points to transform, and otherwise look at ingest.

      - alert: FreshetSourceFailing
        expr: max by (job, source) (freshet_source_status{job="freshet", status="failing"})
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: Source {{ $labels.source }} is failing.
          description: The column error of freshet.sources has the cause.

      - alert: FreshetRetainedWal
        expr: max by (job, source) (freshet_source_retained_log_bytes{job="freshet"}) > 5e9
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: The upstream of source {{ $labels.source }} keeps {{ $value | humanize }}B of WAL for it.
          description: This can fill the upstream's disk. Resume, mend or drop the source.

      # A relation with a failing row has the status ready, and its reads fail all the same.
      - alert: FreshetRelationInError
        expr: >-
          group by (job, relation) (
            freshet_relation_status{job="freshet", status="failed"}
            or freshet_relation_errors{job="freshet", on_error="fail"} > 0
          )
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: Reads of {{ $labels.relation }} fail.
          description: freshet.relations and freshet.errors have the cause.

      - alert: FreshetViewLagging
        expr: >-
          max by (job, relation) (
            freshet_relation_lag_seconds{job="freshet"}
            unless on (relation) freshet_relation_status{job="freshet", status="failed"}
          ) > 60
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: View {{ $labels.relation }} is {{ $value | humanizeDuration }} behind what it reads.
          description: freshet_view_step_seconds shows whether its own steps take the time.

      - alert: FreshetStoreUnavailable
        expr: max by (job) (freshet_store_up{job="freshet"}) == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: Freshet cannot reach its store.
          description: Nothing is read or written, and the alerts on sources and relations are silent.

      - alert: FreshetServiceDown
        expr: >-
          label_replace(absent(process_uptime_seconds{job="freshet", role=~"all|gateway"}), "role", "gateway", "", "")
          or label_replace(absent(process_uptime_seconds{job="freshet", role=~"all|query"}), "role", "query", "", "")
          or label_replace(absent(process_uptime_seconds{job="freshet", role=~"all|catalog"}), "role", "catalog", "", "")
          or label_replace(absent(process_uptime_seconds{job="freshet", role=~"all|ingest"}), "role", "ingest", "", "")
          or label_replace(absent(process_uptime_seconds{job="freshet", role=~"all|transform"}), "role", "transform", "", "")
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No replica of Freshet's {{ $labels.role }} service can be scraped.
          description: It is down, or Prometheus lacks the metrics token or a way to it.

      - alert: FreshetInternalErrors
        expr: sum by (job, role) (increase(freshet_http_problems_total{job="freshet", code=~"internal|damaged_data"}[10m])) > 0
        labels: {severity: warning}
        annotations:
          summary: Requests to Freshet ({{ $labels.role }}) have failed through a fault of its own.
          description: Its log has each one.

      - alert: FreshetHeapNearlyFull
        expr: max by (job, role, instance) (jvm_memory_usage_after_gc{job="freshet", area="heap"}) > 0.85
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: The heap of {{ $labels.instance }} is {{ $value | humanizePercentage }} full after garbage collection.
          description: Give it more memory. The metrics that end in memory_bytes show what holds it.
