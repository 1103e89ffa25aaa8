{{- $migration := list . "migration" }}
apiVersion: batch/v1
kind: Job
metadata:
  {{- include "countersign.metadata" $migration | nindent 2 }}
  annotations:
    helm.sh/hook: pre-install,pre-upgrade
    # One that failed stays, for its log.
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
spec:
  backoffLimit: 0
  template:
    metadata:
      labels:
        {{- include "countersign.podLabels" $migration | nindent 8 }}
      annotations: {{ toJson .Values.pods.annotations }}
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      {{- include "countersign.pod" . | nindent 6 }}
      containers:
        - name: migration
          image: {{ include "countersign.image" (list . "gateway" .Values.gateway.image) | quote }}
          command: [java, -XX:TieredStopAtLevel=1, -cp, /countersign/lib/*, org.countersign.app.store.Migrate]
          {{- include "countersign.container" . | nindent 10 }}
          env:
            {{- include "countersign.databaseUrl" . | nindent 12 }}
            {{- with .Values.database }}
            - {name: COUNTERSIGN_DATABASE_USER, value: {{ quote .server.user }}}
            - {name: COUNTERSIGN_DATABASE_GATEWAY_USER, value: {{ quote .gateway.user }}}
            - {name: COUNTERSIGN_DATABASE_OWNER, value: {{ quote .owner.user }}}
            - name: COUNTERSIGN_DATABASE_OWNER_PASSWORD
              valueFrom:
                secretKeyRef: {name: {{ quote .owner.secret }}, key: {{ quote .owner.key }}}
            {{- end }}
            {{- if (.Values.backups).claim }}
            - {name: COUNTERSIGN_HOME, value: /home/countersign}
            {{- include "countersign.backupEnv" .Values.backups | nindent 12 }}
            {{- end }}
          resources: {{ toJson .Values.migration.resources }}
          volumeMounts:
            {{- include "countersign.mounts" . | nindent 12 }}
            {{- if (.Values.backups).claim }}
            {{- include "countersign.backupMount" .Values.backups | nindent 12 }}
            - {name: keys, mountPath: /home/countersign/keys, readOnly: true}
            {{- end }}
      volumes:
        {{- include "countersign.volumes" . | nindent 8 }}
        {{- if (.Values.backups).claim }}
        {{- include "countersign.backupVolume" .Values.backups | nindent 8 }}
        - name: keys
          projected:
            sources:
              - secret: {name: {{ quote .Values.keys.providerSecret }}}
              - secret: {name: {{ quote .Values.keys.secret }}}
        {{- end }}
---
# Lets the job out of a namespace that denies all by default.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "countersign.metadata" $migration | nindent 2 }}
  annotations:
    helm.sh/hook: pre-install,pre-upgrade
    helm.sh/hook-weight: "-1"
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
spec:
  podSelector:
    matchLabels:
      {{- include "countersign.selector" $migration | nindent 6 }}
  policyTypes: [Ingress, Egress]
  egress:
    {{- include "countersign.dns" . | nindent 4 }}
    {{- with .Values.networkPolicy.serverEgress }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
