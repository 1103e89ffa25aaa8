{{/* Takes the root and a component. */}}
{{- define "countersign.podLabels" -}}
{{- merge (include "countersign.labels" . | fromYaml) (first .).Values.pods.labels | toYaml -}}
{{- end -}}

{{- define "countersign.pod" -}}
enableServiceLinks: false
securityContext:
  runAsNonRoot: true
  seccompProfile: {type: RuntimeDefault}
  {{- with .Values.pods.user }}
  runAsUser: {{ int64 . }}
  {{- end }}
{{- with .Values.image.pullSecrets }}
imagePullSecrets:
  {{- range . }}
  - name: {{ quote . }}
  {{- end }}
{{- end }}
{{- range $key, $value := pick .Values.pods "nodeSelector" "tolerations" "priorityClassName" }}
{{- if $value }}
{{ $key }}: {{ toJson $value }}
{{- end }}
{{- end }}
{{- end -}}

{{- define "countersign.container" -}}
imagePullPolicy: {{ .Values.image.pullPolicy }}
terminationMessagePolicy: FallbackToLogsOnError
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
{{- end -}}

{{/* Takes the root and a component, of which there are replicas. */}}
{{- define "countersign.replicaPod" -}}
{{ include "countersign.pod" (first .) }}
terminationGracePeriodSeconds: 60
topologySpreadConstraints:
  - maxSkew: 1
    topologyKey: kubernetes.io/hostname
    whenUnsatisfiable: ScheduleAnyway
    labelSelector:
      matchLabels:
        {{- include "countersign.selector" . | nindent 8 }}
{{- end -}}

{{- define "countersign.replicaContainer" -}}
{{ include "countersign.container" . }}
lifecycle:
  # New connections keep coming until each node has heard that the pod is leaving.
  preStop:
    sleep: {seconds: 5}
{{- end -}}

{{/* Takes the root and one of the roles under `database`. */}}
{{- define "countersign.replicaEnv" -}}
- {name: COUNTERSIGN_HOME, value: /home/countersign}
- {name: HOME, value: /home/countersign}
- name: COUNTERSIGN_POD_IP
  valueFrom:
    fieldRef: {fieldPath: status.podIP}
{{ include "countersign.databaseUrl" (first .) }}
- {name: COUNTERSIGN_DATABASE_USER, value: {{ quote (last .).user }}}
- name: COUNTERSIGN_DATABASE_PASSWORD
  valueFrom:
    secretKeyRef: {name: {{ quote (last .).secret }}, key: {{ quote (last .).key }}}
{{- end -}}

{{- define "countersign.databaseUrl" -}}
- name: COUNTERSIGN_DATABASE_URL
  value: {{ required "Set database.url to jdbc:postgresql://HOST:PORT/DATABASE." .Values.database.url | quote }}
{{- end -}}

{{/* What each program here mounts. */}}
{{- define "countersign.mounts" -}}
- {name: tmp, mountPath: /tmp}
{{- if .Values.upstream.caBundle.configMap }}
- {name: ca, mountPath: /etc/countersign/ca, readOnly: true}
{{- end }}
{{- end -}}

{{- define "countersign.volumes" -}}
- {name: tmp, emptyDir: {sizeLimit: 2Gi}}
{{- with .Values.upstream.caBundle }}
{{- if .configMap }}
- name: ca
  configMap:
    name: {{ quote .configMap }}
    items: [{key: {{ quote .key }}, path: ca.pem}]
{{- end }}
{{- end }}
{{- end -}}

{{- define "countersign.replicaMounts" -}}
{{ include "countersign.mounts" . }}
- {name: home, mountPath: /home/countersign}
- {name: keys, mountPath: /home/countersign/keys, readOnly: true}
- {name: settings, mountPath: /home/countersign/network.conf, subPath: network.conf, readOnly: true}
{{- if .Values.upstream.proxyUser }}
- {name: proxy, mountPath: /etc/countersign/proxy, readOnly: true}
{{- end }}
{{- end -}}

{{- define "countersign.replicaVolumes" -}}
{{ include "countersign.volumes" . }}
- {name: settings, configMap: {name: {{ .Release.Name }}-settings}}
{{- if .Values.upstream.proxyUser }}
- name: proxy
  secret:
    secretName: {{ quote .Values.upstream.proxyPassword.secret }}
    items: [{key: {{ quote .Values.upstream.proxyPassword.key }}, path: password}]
{{- end }}
{{- end -}}
