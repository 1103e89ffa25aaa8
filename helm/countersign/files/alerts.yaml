# Prometheus's rules. The chart puts its own job in the place of `job="countersign"`.
groups:
  - name: countersign
    rules:
      - alert: CountersignReplicaDown
        expr: up{job="countersign"} == 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} does not answer."
      - alert: CountersignAbsent
        expr: absent(countersign_disk_size_bytes{job="countersign"})
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: No server reports metrics.
      - alert: CountersignDatabaseDown
        expr: countersign_database_up{job="countersign"} == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} gets no answer from the database."
      - alert: CountersignLedgerStopped
        expr: sum(increase(countersign_ledger_stops_total{job="countersign"}[15m])) > 0
        labels: {severity: critical}
        annotations:
          summary: A ledger was altered or rolled back. Run `countersign ledger audit`.
      - alert: CountersignSiemFailing
        expr: max(countersign_siem_failing{job="countersign"}) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Entries do not reach the SIEM. `countersign monitoring status` says why.
      - alert: CountersignSiemBehind
        expr: max(countersign_siem_wait_seconds{job="countersign"}) > 3600
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: An entry has waited over an hour for the SIEM.
      - alert: CountersignJobsWaiting
        expr: max(countersign_job_wait_seconds{job="countersign"}) > 1800
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: A job has waited over half an hour for a place.
      - alert: CountersignJobsFailing
        expr: sum(increase(countersign_jobs_ended_total{job="countersign",result="failed"}[15m])) > 10
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Jobs keep failing. The servers' logs have the cause.
      - alert: CountersignRunsLost
        expr: sum(increase(countersign_runs_ended_total{job="countersign",status="lost"}[30m])) > 5
        labels: {severity: warning}
        annotations:
          summary: Servers stop or fail under their runs.
      - alert: CountersignRequestsFailing
        expr: sum(rate(countersign_requests_total{job="countersign",result="failed"}[10m])) > 0.05 * sum(rate(countersign_requests_total{job="countersign"}[10m]))
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Over 5% of the requests fail.
      - alert: CountersignProviderTroubled
        expr: sum(rate(countersign_model_calls_total{job="countersign",result="troubled"}[10m])) > 0.5 * sum(rate(countersign_model_calls_total{job="countersign"}[10m]))
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Most model calls meet an outage or a rate limit.
      - alert: CountersignDiskFull
        expr: countersign_disk_free_bytes{job="countersign"} < 0.1 * countersign_disk_size_bytes{job="countersign"}
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} has less than 10% of its disk free."
      - alert: CountersignHeapFull
        expr: jvm_heap_after_gc_bytes{job="countersign"} > 0.9 * jvm_heap_max_bytes{job="countersign"}
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} keeps over 90% of its heap in use."
      - alert: CountersignFileHandles
        expr: process_open_fds{job="countersign"} > 0.8 * process_max_fds{job="countersign"}
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} uses over 80% of its file handles."
