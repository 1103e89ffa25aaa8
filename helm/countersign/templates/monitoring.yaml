{{- $monitoring := include "countersign.monitoring" . | fromJson }}
{{- $job := printf "%s/%s" .Release.Namespace .Release.Name }}
{{- if and (not $monitoring.metrics.enabled) (or $monitoring.podMonitor $monitoring.alerts $monitoring.dashboard) }}
{{- fail "monitoring.podMonitor, alerts and dashboard need monitoring.metrics.enabled." }}
{{- end }}
{{- if $monitoring.podMonitor }}
---
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  {{- include "countersign.monitoringMetadata" (list . "metrics" dict) | nindent 2 }}
spec:
  selector:
    matchLabels: {app.kubernetes.io/instance: {{ quote .Release.Name }}}
    matchExpressions: [{key: countersign/component, operator: In, values: [server, gateway]}]
  podMetricsEndpoints:
    - port: metrics
      authorization:
        credentials: {name: {{ quote $monitoring.metrics.token.secret }}, key: {{ quote $monitoring.metrics.token.key }}}
      relabelings: [{action: replace, targetLabel: job, replacement: {{ quote $job }}}]
{{- end }}
{{- if $monitoring.alerts }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- include "countersign.monitoringMetadata" (list . "alerts" dict) | nindent 2 }}
spec:
  {{- .Files.Get "files/alerts.yaml" | replace `job="countersign"` (printf "job=%q" $job) | fromYaml | toYaml | nindent 2 }}
{{- end }}
{{- if $monitoring.dashboard }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "countersign.monitoringMetadata" (list . "dashboard" (dict "grafana_dashboard" "1")) | nindent 2 }}
data:
  countersign.json: {{ .Files.Get "files/dashboard.json" | toJson }}
{{- end }}
