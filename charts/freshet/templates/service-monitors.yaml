{{- /* One for each service, since each has its own name in the certificate. */}}
{{- if .Values.serviceMonitor.enabled }}
{{- range $role, $_ := include "freshet.roles" . | fromYaml }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  {{- include "freshet.roleMetadata" (list $ $role) | nindent 2 }}
    {{- with $.Values.serviceMonitor.labels }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
spec:
  selector:
    matchLabels:
      {{- include "freshet.roleSelector" (list $ $role) | nindent 6 }}
  endpoints:
    - port: http
      path: /actuator/prometheus
      scheme: {{ include "freshet.scheme" $ }}
      interval: {{ $.Values.serviceMonitor.interval }}
      authorization:
        credentials:
          name: {{ include "freshet.secretName" $ | quote }}
          key: metrics-token
      {{- with $.Values.tls.secretName }}
      tlsConfig:
        serverName: {{ include "freshet.name" $ }}-{{ $role }}
        {{- if $.Values.tls.ca }}
        ca:
          secret: {name: {{ quote . }}, key: ca.crt}
        {{- end }}
      {{- end }}
      relabelings:
        - action: replace
          targetLabel: job
          replacement: {{ include "freshet.job" $ }}
{{- end }}
{{- end }}
