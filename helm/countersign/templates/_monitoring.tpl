{{/* `monitoring` as JSON. It repeats the defaults, since `helm upgrade --reuse-values` takes those of the earlier chart. */}}
{{- define "countersign.monitoring" -}}
{{- $metrics := dict "token" (dict "secret" "countersign-metrics" "key" "token") "namespaceLabels" dict "podLabels" dict -}}
{{- $defaults := dict "logFormat" "text" "metrics" $metrics "labels" dict -}}
{{- range list "traces" "siem" }}
{{- $_ := set $defaults . (dict "url" "" "authorization" (dict "key" "authorization")) }}
{{- end }}
{{- .Values.monitoring | default dict | mergeOverwrite $defaults | toJson -}}
{{- end -}}

{{/* Takes the root and a component. The gateway sends no ledger, and so gets nothing of the SIEM. */}}
{{- define "countersign.monitoringConf" -}}
{{- $monitoring := include "countersign.monitoring" (first .) | fromJson -}}
log_format={{ $monitoring.logFormat }}
{{- if $monitoring.metrics.enabled }}
metrics_listen=0.0.0.0:9464
{{- end }}
{{- include "countersign.lines" (dict "otlp_url" $monitoring.traces.url) }}
{{- if eq (last .) "server" }}
{{- include "countersign.lines" (dict "siem_url" $monitoring.siem.url) }}
{{- end }}
{{- range $name, $_ := include "countersign.monitoringSecrets" . | fromJson }}
{{ $name | replace "-" "_" }}_file=/etc/countersign/{{ $name }}/value
{{- end }}
{{- end -}}

{{/* Takes the root and a component, and gives a JSON map of the Secrets that it needs. */}}
{{- define "countersign.monitoringSecrets" -}}
{{- $monitoring := include "countersign.monitoring" (first .) | fromJson -}}
{{- $secrets := dict -}}
{{- if $monitoring.metrics.enabled }}
{{- $_ := set $secrets "metrics-token" $monitoring.metrics.token }}
{{- end }}
{{- if and $monitoring.traces.url $monitoring.traces.authorization.secret }}
{{- $_ := set $secrets "otlp-authorization" $monitoring.traces.authorization }}
{{- end }}
{{- if and (eq (last .) "server") $monitoring.siem.url $monitoring.siem.authorization.secret }}
{{- $_ := set $secrets "siem-authorization" $monitoring.siem.authorization }}
{{- end }}
{{- toJson $secrets -}}
{{- end -}}

{{/* Takes the root and a component. */}}
{{- define "countersign.monitoringMounts" -}}
- {name: settings, mountPath: /home/countersign/monitoring.conf, subPath: {{ last . }}-monitoring.conf, readOnly: true}
{{- range $name, $_ := include "countersign.monitoringSecrets" . | fromJson }}
- {name: {{ $name }}, mountPath: /etc/countersign/{{ $name }}, readOnly: true}
{{- end }}
{{- end -}}

{{/* Takes the root and a component. */}}
{{- define "countersign.monitoringVolumes" -}}
{{- range $name, $from := include "countersign.monitoringSecrets" . | fromJson }}
- name: {{ $name }}
  secret:
    secretName: {{ quote $from.secret }}
    items: [{key: {{ quote $from.key }}, path: value}]
{{- end }}
{{- end -}}

{{/* The rule of a NetworkPolicy that lets Prometheus in. Runs and the gateway never match. */}}
{{- define "countersign.scrapers" -}}
{{- with (include "countersign.monitoring" . | fromJson).metrics }}
{{- if .enabled }}
- ports: [{port: 9464}]
  from:
    - namespaceSelector:
        matchLabels: {{ toJson .namespaceLabels }}
        matchExpressions: [{key: countersign/installation, operator: DoesNotExist}]
      podSelector:
        matchLabels: {{ toJson .podLabels }}
        matchExpressions: [{key: countersign/component, operator: NotIn, values: [gateway]}]
{{- end }}
{{- end }}
{{- end -}}

{{/* Takes the root, a component, and more labels. */}}
{{- define "countersign.monitoringMetadata" -}}
{{- $metadata := include "countersign.metadata" (initial .) | fromYaml -}}
{{- $_ := merge $metadata.labels (include "countersign.monitoring" (first .) | fromJson).labels (last .) -}}
{{- toYaml $metadata -}}
{{- end -}}
