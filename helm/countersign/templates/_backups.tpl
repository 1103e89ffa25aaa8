{{/* Each takes `backups`. They are variables, since the migration runs before a ConfigMap is updated. */}}
{{- define "countersign.backupEnv" -}}
- {name: COUNTERSIGN_BACKUP_FOLDER, value: /var/backups/countersign}
- name: COUNTERSIGN_BACKUP_RECIPIENT
  value: {{ join "\n" .recipients | required "Set backups.recipients to a public key from age-keygen." | quote }}
- {name: COUNTERSIGN_BACKUP_SCHEDULE, value: {{ dig "schedule" "0 2 * * *" . | quote }}}
- {name: COUNTERSIGN_BACKUP_KEEP, value: {{ .keep | default 7 | quote }}}
{{- end -}}

{{- define "countersign.backupMount" -}}
- {name: backups, mountPath: /var/backups/countersign}
{{- end -}}

{{- define "countersign.backupVolume" -}}
- {name: backups, persistentVolumeClaim: {claimName: {{ quote .claim }}}}
{{- end -}}
