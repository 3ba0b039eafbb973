# promtool test rules alerts.test.yaml
rule_files: [alerts.yaml]
evaluation_interval: 1m
tests:
  - name: lag that lasts gives one alert for all replicas, and a burst or a pause gives none
    interval: 1m
    input_series:
      - series: 'freshet_source_lag_seconds{job="freshet", source="shop", instance="a"}'
        values: 120x10
      - series: 'freshet_source_lag_seconds{job="freshet", source="shop", instance="b"}'
        values: 119x10
      - series: 'freshet_source_lag_seconds{job="freshet", source="bursty"}'
        values: 1 1 1 1 1 1 1 90 90 90 90
      - series: 'freshet_source_lag_seconds{job="freshet", source="resting"}'
        values: 900x10
      - series: 'freshet_source_status{job="freshet", source="resting", status="paused"}'
        values: 1x10
    alert_rule_test:
      - {eval_time: 4m, alertname: FreshetSourceLagging, exp_alerts: []}
      - eval_time: 10m
        alertname: FreshetSourceLagging
        exp_alerts:
          - exp_labels: {job: freshet, severity: warning, source: shop}
            exp_annotations:
              summary: Source shop is 2m 0s behind its upstream.
              description: Reads get old rows. A growing freshet_source_backlog_entries points to transform, and otherwise look at ingest.

  - name: a failing source alerts until it runs again
    interval: 1m
    input_series:
      - series: 'freshet_source_status{job="freshet", source="shop", status="failing"}'
        values: 1x6 stale
      - series: 'freshet_source_status{job="freshet", source="crm", status="running"}'
        values: 1x10
    alert_rule_test:
      - eval_time: 6m
        alertname: FreshetSourceFailing
        exp_alerts:
          - exp_labels: {job: freshet, severity: critical, source: shop}
            exp_annotations:
              summary: Source shop is failing.
              description: The column error of freshet.sources has the cause.
      - {eval_time: 8m, alertname: FreshetSourceFailing, exp_alerts: []}

  - name: retained WAL alerts even while the source is paused
    interval: 1m
    input_series:
      - series: 'freshet_source_retained_log_bytes{job="freshet", source="shop"}'
        values: 6000000000x10
      - series: 'freshet_source_status{job="freshet", source="shop", status="paused"}'
        values: 1x10
      - series: 'freshet_source_retained_log_bytes{job="freshet", source="crm"}'
        values: 4000000000x10
    alert_rule_test:
      - eval_time: 6m
        alertname: FreshetRetainedWal
        exp_alerts:
          - exp_labels: {job: freshet, severity: critical, source: shop}
            exp_annotations:
              summary: The upstream of source shop keeps 6GB of WAL for it.
              description: This can fill the upstream's disk. Resume, mend or drop the source.

  - name: a failed relation and a failing row alert, and a skipped row does not
    interval: 1m
    input_series:
      - series: 'freshet_relation_status{job="freshet", relation="broken", status="failed"}'
        values: 1x5
      - series: 'freshet_relation_errors{job="freshet", relation="broken", on_error="fail"}'
        values: 1x5
      - series: 'freshet_relation_status{job="freshet", relation="stopped", status="failed"}'
        values: 1x5
      - series: 'freshet_relation_errors{job="freshet", relation="typed", on_error="fail"}'
        values: 3x5
      - series: 'freshet_relation_errors{job="freshet", relation="lenient", on_error="skip"}'
        values: 3x5
      - series: 'freshet_relation_errors{job="freshet", relation="sound", on_error="fail"}'
        values: 0x5
    alert_rule_test:
      - eval_time: 3m
        alertname: FreshetRelationInError
        exp_alerts:
          - exp_labels: {job: freshet, severity: critical, relation: broken}
            exp_annotations:
              summary: Reads of broken fail.
              description: freshet.relations and freshet.errors have the cause.
          - exp_labels: {job: freshet, severity: critical, relation: stopped}
            exp_annotations:
              summary: Reads of stopped fail.
              description: freshet.relations and freshet.errors have the cause.
          - exp_labels: {job: freshet, severity: critical, relation: typed}
            exp_annotations:
              summary: Reads of typed fail.
              description: freshet.relations and freshet.errors have the cause.

  - name: a view that lags alerts, unless it has failed
    interval: 1m
    input_series:
      - series: 'freshet_relation_lag_seconds{job="freshet", relation="revenue"}'
        values: 90x10
      - series: 'freshet_relation_lag_seconds{job="freshet", relation="quick"}'
        values: 1x10
      - series: 'freshet_relation_lag_seconds{job="freshet", relation="stopped"}'
        values: 90x10
      - series: 'freshet_relation_status{job="freshet", relation="stopped", status="failed"}'
        values: 1x10
    alert_rule_test:
      - eval_time: 6m
        alertname: FreshetViewLagging
        exp_alerts:
          - exp_labels: {job: freshet, severity: warning, relation: revenue}
            exp_annotations:
              summary: View revenue is 1m 30s behind what it reads.
              description: freshet_view_step_seconds shows whether its own steps take the time.

  - name: the store is unavailable once no replica reaches it
    interval: 1m
    input_series:
      - series: 'freshet_store_up{job="freshet", instance="a"}'
        values: 0x10
      - series: 'freshet_store_up{job="freshet", instance="b"}'
        values: 1x4 0x5
    alert_rule_test:
      - {eval_time: 4m, alertname: FreshetStoreUnavailable, exp_alerts: []}
      - eval_time: 7m
        alertname: FreshetStoreUnavailable
        exp_alerts:
          - exp_labels: {job: freshet, severity: critical}
            exp_annotations:
              summary: Freshet cannot reach its store.
              description: Nothing is read or written, and the alerts on sources and relations are silent.

  - name: a service is down when its last replica goes
    interval: 1m
    input_series:
      - series: 'process_uptime_seconds{job="freshet", role="gateway"}'
        values: 1x10
      - series: 'process_uptime_seconds{job="freshet", role="query"}'
        values: 1x10
      - series: 'process_uptime_seconds{job="freshet", role="catalog"}'
        values: 1x10
      - series: 'process_uptime_seconds{job="freshet", role="transform"}'
        values: 1x10
      - series: 'process_uptime_seconds{job="freshet", role="ingest", instance="a"}'
        values: 1 stale
      - series: 'process_uptime_seconds{job="freshet", role="ingest", instance="b"}'
        values: 1x4 stale
    alert_rule_test:
      - {eval_time: 4m, alertname: FreshetServiceDown, exp_alerts: []}
      - eval_time: 8m
        alertname: FreshetServiceDown
        exp_alerts:
          - exp_labels: {job: freshet, severity: critical, role: ingest}
            exp_annotations:
              summary: No replica of Freshet's ingest service can be scraped.
              description: It is down, or Prometheus lacks the metrics token or a way to it.

  - name: one process stands for all five services
    interval: 1m
    input_series:
      - series: 'process_uptime_seconds{job="freshet", role="all"}'
        values: 1x5
    alert_rule_test:
      - {eval_time: 5m, alertname: FreshetServiceDown, exp_alerts: []}

  - name: an internal error alerts, and a client's does not
    interval: 1m
    input_series:
      - series: 'freshet_http_problems_total{job="freshet", role="query", code="internal"}'
        values: 0x3 1x20
      - series: 'freshet_http_problems_total{job="freshet", role="catalog", code="not_found"}'
        values: 0+5x24
    alert_rule_test:
      - eval_time: 5m
        alertname: FreshetInternalErrors
        exp_alerts:
          - exp_labels: {job: freshet, severity: warning, role: query}
            exp_annotations:
              summary: Requests to Freshet (query) have failed through a fault of its own.
              description: Its log has each one.
      - {eval_time: 20m, alertname: FreshetInternalErrors, exp_alerts: []}

  - name: a heap that stays full alerts
    interval: 1m
    input_series:
      - series: 'jvm_memory_usage_after_gc{job="freshet", role="query", instance="a", area="heap"}'
        values: 0.9x15
      - series: 'jvm_memory_usage_after_gc{job="freshet", role="query", instance="b", area="heap"}'
        values: 0.5x15
    alert_rule_test:
      - eval_time: 12m
        alertname: FreshetHeapNearlyFull
        exp_alerts:
          - exp_labels: {job: freshet, severity: warning, role: query, instance: a}
            exp_annotations:
              summary: The heap of a is 90% full after garbage collection.
              description: Give it more memory. The metrics that end in memory_bytes show what holds it.
