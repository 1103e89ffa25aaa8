{{- define "countersign.dns" -}}
- ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}]
  to: {{ toJson .Values.networkPolicy.dns }}
{{- end }}

{{- define "countersign.peer" -}}
- podSelector:
    matchLabels:
      {{- include "countersign.selector" . | nindent 6 }}
{{- end }}

{{- $server := list . "server" }}
{{- $gateway := list . "gateway" }}
{{- $test := list . "test" }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "countersign.metadata" $server | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "countersign.selector" $server | nindent 6 }}
  policyTypes: [Ingress, Egress]
  ingress:
    - ports: [{port: 8080}]
      from:
        {{- with .Values.networkPolicy.console }}
        - namespaceSelector:
            matchLabels: {{ toJson .namespaceLabels }}
            matchExpressions: [{key: countersign/installation, operator: DoesNotExist}]
          # The gateway connects where bots ask it to.
          podSelector:
            matchLabels: {{ toJson .podLabels }}
            matchExpressions: [{key: countersign/component, operator: NotIn, values: [gateway]}]
        {{- range .cidrs }}
        - ipBlock: {cidr: {{ quote . }}}
        {{- end }}
        {{- end }}
        {{- include "countersign.peer" $test | nindent 8 }}
    - ports: [{port: 7090}]
      from:
        {{- include "countersign.peer" $gateway | nindent 8 }}
    {{- include "countersign.scrapers" . | nindent 4 }}
  egress:
    {{- include "countersign.dns" . | nindent 4 }}
    - ports: [{port: 7080}, {port: 7081}]
      to:
        {{- include "countersign.peer" $gateway | nindent 8 }}
    {{- with .Values.networkPolicy.serverEgress }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "countersign.metadata" $gateway | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "countersign.selector" $gateway | nindent 6 }}
  policyTypes: [Ingress, Egress]
  ingress:
    # The canary on 7081 proves a run's own policy, so this one must not block it.
    - ports: [{port: 7080}, {port: 7081}]
      from:
        - namespaceSelector:
            matchLabels:
              countersign/installation: {{ include "countersign.installation" . | quote }}
        {{- include "countersign.peer" $server | nindent 8 }}
    {{- include "countersign.scrapers" . | nindent 4 }}
  egress:
    {{- include "countersign.dns" . | nindent 4 }}
    - ports: [{port: 7090}]
      to:
        {{- include "countersign.peer" $server | nindent 8 }}
    {{- with .Values.networkPolicy.gatewayEgress }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "countersign.metadata" $test | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "countersign.selector" $test | nindent 6 }}
  policyTypes: [Ingress, Egress]
  egress:
    {{- include "countersign.dns" . | nindent 4 }}
    - to:
        {{- include "countersign.peer" $server | nindent 8 }}
        {{- include "countersign.peer" $gateway | nindent 8 }}
