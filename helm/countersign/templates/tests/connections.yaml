apiVersion: v1
kind: Pod
metadata:
  name: {{ .Release.Name }}-test
  namespace: {{ quote .Release.Namespace }}
  labels:
    {{- include "countersign.podLabels" (list . "test") | nindent 4 }}
  annotations:
    {{- merge (dict "helm.sh/hook" "test") .Values.pods.annotations | toYaml | nindent 4 }}
spec:
  restartPolicy: Never
  automountServiceAccountToken: false
  activeDeadlineSeconds: 120
  {{- include "countersign.pod" . | nindent 2 }}
  containers:
    - name: test
      image: {{ include "countersign.image" (list . "server" .Values.server.image) | quote }}
      {{- include "countersign.container" . | nindent 6 }}
      resources:
        requests: {cpu: 10m, memory: 16Mi}
        limits: {memory: 64Mi}
      env:
        - {name: SERVER, value: {{ .Release.Name }}-server}
        - {name: GATEWAY, value: {{ .Release.Name }}-gateway}
        - {name: HEALTH, value: "{{ include "countersign.subPath" . }}/healthz"}
      command: [bash, -c, {{ .Files.Get "test.sh" | quote }}]
