{{- with .Values.secrets }}
{{- if not .existing }}
apiVersion: v1
kind: Secret
metadata:
  name: {{ include "freshet.name" $ }}
  namespace: {{ $.Release.Namespace | quote }}
  labels:
    {{- include "freshet.labels" $ | nindent 4 }}
data:
  store: {{ required "set secrets.existing, or secrets.store" .store | b64enc | quote }}
  secret-key: {{ required "set secrets.existing, or secrets.secretKey" .secretKey | b64enc | quote }}
  metrics-token: {{ required "set secrets.existing, or secrets.metricsToken" .metricsToken | b64enc | quote }}
  {{- if $.Values.auth.adminToken }}
  admin-token: {{ required "set secrets.existing, or secrets.adminToken" .adminToken | b64enc | quote }}
  {{- end }}
{{- else if or .store .secretKey .adminToken .metricsToken }}
{{- fail "secrets.existing is set, so the other values under secrets would be ignored: put them in that Secret" }}
{{- end }}
{{- end }}
