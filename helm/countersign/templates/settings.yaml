apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "countersign.metadata" (list . "settings") | nindent 2 }}
data:
  runner.conf: |
    {{- include "countersign.runnerConf" . | nindent 4 }}
  server.conf: |
    {{- include "countersign.serverConf" . | nindent 4 }}
  network.conf: |
    {{- include "countersign.networkConf" . | nindent 4 }}
  {{- range list "server" "gateway" }}
  {{ . }}-monitoring.conf: |
    {{- include "countersign.monitoringConf" (list $ .) | nindent 4 }}
  {{- end }}
