{{- if .Values.ingress.enabled }}
{{- if not (hasPrefix "https://" .Values.publicUrl) }}
{{- fail "ingress.enabled needs a publicUrl that starts with https://." }}
{{- end }}
{{- $host := (urlParse .Values.publicUrl).hostname | lower }}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "countersign.metadata" (list . "server") | nindent 2 }}
  annotations: {{ toJson .Values.ingress.annotations }}
spec:
  {{- with .Values.ingress.className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  tls:
    - hosts: [{{ quote $host }}]
      secretName: {{ quote .Values.ingress.tlsSecret }}
  rules:
    - host: {{ quote $host }}
      http:
        paths:
          - path: {{ include "countersign.subPath" . | default "/" }}
            pathType: Prefix
            backend:
              service: {name: {{ .Release.Name }}-server, port: {name: http}}
{{- end }}
