{{- $gateway := list . "gateway" }}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "countersign.metadata" $gateway | nindent 2 }}
spec:
  replicas: {{ .Values.gateway.replicas }}
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  selector:
    matchLabels:
      {{- include "countersign.selector" $gateway | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "countersign.podLabels" $gateway | nindent 8 }}
      annotations:
        {{- $settings := print (include "countersign.networkConf" .) (include "countersign.monitoringConf" $gateway) | sha256sum }}
        {{- merge (dict "countersign/settings" $settings) .Values.pods.annotations | toYaml | nindent 8 }}
    spec:
      automountServiceAccountToken: false
      {{- include "countersign.replicaPod" $gateway | nindent 6 }}
      containers:
        - name: gateway
          image: {{ include "countersign.image" (list . "gateway" .Values.gateway.image) | quote }}
          {{- include "countersign.replicaContainer" . | nindent 10 }}
          ports:
            - {name: runs, containerPort: 7080}
            - {name: canary, containerPort: 7081}
            {{- if ((.Values.monitoring).metrics).enabled }}
            - {name: metrics, containerPort: 9464}
            {{- end }}
          env:
            {{- include "countersign.replicaEnv" (list . .Values.database.gateway) | nindent 12 }}
          readinessProbe:
            tcpSocket: {port: runs}
            periodSeconds: 2
          resources: {{ toJson .Values.gateway.resources }}
          volumeMounts:
            {{- include "countersign.replicaMounts" . | nindent 12 }}
            {{- include "countersign.monitoringMounts" $gateway | nindent 12 }}
      volumes:
        {{- include "countersign.replicaVolumes" . | nindent 8 }}
        {{- include "countersign.monitoringVolumes" $gateway | nindent 8 }}
        - {name: home, emptyDir: {sizeLimit: 64Mi}}
        - {name: keys, secret: {secretName: {{ quote .Values.keys.providerSecret }}}}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "countersign.metadata" $gateway | nindent 2 }}
spec:
  sessionAffinity: ClientIP
  selector:
    {{- include "countersign.selector" $gateway | nindent 4 }}
  ports:
    - {name: runs, port: 7080, targetPort: runs}
    - {name: canary, port: 7081, targetPort: canary}
