{{/* Takes a dict, and writes a line for each value that is set, and for each item of a list or map. */}}
{{- define "countersign.lines" -}}
{{- range $key, $value := . }}
{{- if kindIs "map" $value }}
{{- range $name, $item := $value }}
{{- if not (kindIs "invalid" $item) }}
{{ $key }}={{ $name }}={{ include "countersign.word" $item }}
{{- end }}
{{- end }}
{{- else if kindIs "slice" $value }}
{{- range $value }}
{{ $key }}={{ . }}
{{- end }}
{{- else if $value }}
{{ $key }}={{ include "countersign.word" $value }}
{{- end }}
{{- end }}
{{- end -}}

{{/* A template would print a large number with an exponent. */}}
{{- define "countersign.word" -}}
{{- kindIs "string" . | ternary . (toJson .) -}}
{{- end -}}

{{- define "countersign.runnerConf" -}}
{{- $installation := include "countersign.installation" . -}}
{{- $runs := .Values.runs -}}
runner=kubernetes
{{- include "countersign.lines" (dict
  "installation" $installation
  "namespace" .Release.Namespace
  "service_account" (printf "%s-server" .Release.Name)
  "role" (printf "%s-runs" $installation)
  "gateway" (printf "%s-gateway.%s.svc.%s:7080" .Release.Name .Release.Namespace .Values.clusterDomain)
  "gateway_label" (include "countersign.selector" (list . "gateway") | fromYaml)
  "canary_port" 7081
  "image" (include "countersign.image" (list . "bot" $runs.image))
  "sidecar_image" (include "countersign.image" (list . "sidecar" $runs.sidecarImage))
  "team_images" $runs.teamImages
  "pull_secret" (include "countersign.runPullSecrets" . | fromJsonArray)
  "parallel_runs" $runs.parallel
  "parallel_runs_per_team" $runs.parallelPerTeam
  "cpus" $runs.cpus
  "request" $runs.requests
  "namespace_per" $runs.namespacePer
  "quota" $runs.quota
  "warm_pods" $runs.warmPods
  "runtime_class" $runs.runtimeClass
  "user" $runs.user
  "node_selector" $runs.nodeSelector
  "toleration" $runs.tolerations
  "tolerated_container" $runs.toleratedContainers) }}
{{- end -}}

{{- define "countersign.serverConf" -}}
{{- $oidc := .Values.signIn.oidc -}}
listen=0.0.0.0
{{- include "countersign.lines" (dict
  "public_url" .Values.publicUrl
  "requests_per_minute" .Values.signIn.requestsPerMinute
  "invitations" (ternary "on" "off" .Values.signIn.invitations)) }}
{{- if $oidc.issuer }}
{{- $_ := required "signIn.oidc.issuer needs publicUrl." .Values.publicUrl }}
{{- include "countersign.lines" (dict
  "oidc_issuer" $oidc.issuer
  "oidc_client_secret_file" "/etc/countersign/oidc/client-secret"
  "oidc_client_id" $oidc.clientId
  "oidc_cli_client_id" $oidc.cliClientId
  "oidc_audience" $oidc.audience
  "oidc_scopes" $oidc.scopes
  "oidc_groups_claim" $oidc.groupsClaim
  "oidc_group_prefix" $oidc.groupPrefix) }}
{{- range $oidc.groups }}
oidc_group={{ .group }} -> {{ .seat }}
{{- end }}
{{- end }}
{{- end -}}

{{- define "countersign.networkConf" -}}
{{- $upstream := .Values.upstream -}}
# From the chart's value `upstream`.
{{- include "countersign.lines" (dict "proxy" $upstream.proxy "no_proxy" $upstream.noProxy) }}
{{- if $upstream.proxyUser }}
{{- $_ := required "upstream.proxyUser needs upstream.proxy." $upstream.proxy }}
proxy_user={{ $upstream.proxyUser }}
proxy_password_file=/etc/countersign/proxy/password
{{- end }}
{{- if $upstream.caBundle.configMap }}
ca_bundle=/etc/countersign/ca/ca.pem
{{- end }}
{{- end -}}
