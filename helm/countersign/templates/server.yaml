{{- $server := list . "server" }}
{{- $health := printf "%s/healthz" (include "countersign.subPath" .) }}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "countersign.metadata" $server | nindent 2 }}
spec:
  replicas: {{ .Values.server.replicas }}
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  selector:
    matchLabels:
      {{- include "countersign.selector" $server | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "countersign.podLabels" $server | nindent 8 }}
      annotations:
        {{- $settings := include (print .Template.BasePath "/settings.yaml") . | sha256sum }}
        {{- merge (dict "countersign/settings" $settings) .Values.pods.annotations | toYaml | nindent 8 }}
    spec:
      serviceAccountName: {{ .Release.Name }}-server
      {{- include "countersign.replicaPod" $server | nindent 6 }}
      containers:
        - name: server
          image: {{ include "countersign.image" (list . "server" .Values.server.image) | quote }}
          args: [serve, --port, "8080"]
          {{- include "countersign.replicaContainer" . | nindent 10 }}
          ports:
            - {name: http, containerPort: 8080}
            - {name: gateway, containerPort: 7090}
            {{- if ((.Values.monitoring).metrics).enabled }}
            - {name: metrics, containerPort: 9464}
            {{- end }}
          env:
            {{- include "countersign.replicaEnv" (list . .Values.database.server) | nindent 12 }}
            - {name: COUNTERSIGN_JAVA_OPTIONS, value: {{ quote .Values.server.javaOptions }}}
            {{- if (.Values.backups).claim }}
            {{- include "countersign.backupEnv" .Values.backups | nindent 12 }}
            {{- end }}
            {{- with .Values.server.extraEnv }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          startupProbe:
            httpGet: {port: http, path: "{{ $health }}?only=server"}
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 300
          readinessProbe:
            httpGet: {port: http, path: {{ quote $health }}}
            periodSeconds: 5
            timeoutSeconds: 5
          # It leaves the database out, whose outage no restart would mend.
          livenessProbe:
            httpGet: {port: http, path: "{{ $health }}?only=server"}
            periodSeconds: 15
            timeoutSeconds: 15
            failureThreshold: 6
          resources: {{ toJson .Values.server.resources }}
          volumeMounts:
            {{- include "countersign.replicaMounts" . | nindent 12 }}
            {{- include "countersign.monitoringMounts" $server | nindent 12 }}
            - {name: settings, mountPath: /home/countersign/server.conf, subPath: server.conf, readOnly: true}
            - {name: settings, mountPath: /home/countersign/runner.conf, subPath: runner.conf, readOnly: true}
            {{- if .Values.signIn.oidc.issuer }}
            - {name: oidc, mountPath: /etc/countersign/oidc, readOnly: true}
            {{- end }}
            {{- if (.Values.backups).claim }}
            {{- include "countersign.backupMount" .Values.backups | nindent 12 }}
            {{- end }}
            {{- with .Values.server.extraVolumeMounts }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
      volumes:
        {{- include "countersign.replicaVolumes" . | nindent 8 }}
        {{- include "countersign.monitoringVolumes" $server | nindent 8 }}
        - {name: home, emptyDir: {sizeLimit: {{ .Values.server.homeSize }}}}
        - name: keys
          projected:
            sources:
              - secret: {name: {{ quote .Values.keys.providerSecret }}}
              - secret: {name: {{ quote .Values.keys.secret }}}
        {{- if .Values.signIn.oidc.issuer }}
        - name: oidc
          secret:
            secretName: {{ quote .Values.signIn.oidc.clientSecret.secret }}
            items: [{key: {{ quote .Values.signIn.oidc.clientSecret.key }}, path: client-secret}]
        {{- end }}
        {{- if (.Values.backups).claim }}
        {{- include "countersign.backupVolume" .Values.backups | nindent 8 }}
        {{- end }}
        {{- with .Values.server.extraVolumes }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "countersign.metadata" $server | nindent 2 }}
  annotations: {{ toJson .Values.service.annotations }}
spec:
  # A console session lives in one replica.
  sessionAffinity: ClientIP
  selector:
    {{- include "countersign.selector" $server | nindent 4 }}
  ports:
    - {name: http, port: 8080, targetPort: http}
