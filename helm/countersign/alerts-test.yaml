# For `promtool test rules`, which scripts/test runs where promtool is installed.
rule_files: [files/alerts.yaml]
tests:
  - interval: 1m
    input_series:
      - {series: 'countersign_siem_failing{job="countersign",instance="a"}', values: 0x4 1x20}
      - {series: 'countersign_ledger_stops_total{job="countersign",instance="a"}', values: 0x9 1x10}
      - {series: 'countersign_database_up{job="another",instance="b"}', values: 0x20}
    alert_rule_test:
      - {eval_time: 9m, alertname: CountersignSiemFailing}
      - {eval_time: 9m, alertname: CountersignLedgerStopped}
      - {eval_time: 9m, alertname: CountersignDatabaseDown}
      - eval_time: 16m
        alertname: CountersignSiemFailing
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: Entries do not reach the SIEM. `countersign monitoring status` says why.
      - eval_time: 11m
        alertname: CountersignLedgerStopped
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: A ledger was altered or rolled back. Run `countersign ledger audit`.
