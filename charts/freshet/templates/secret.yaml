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
  {{- if include "freshet.hasS3Keys" $ }}
  s3-access-key: {{ required "set secrets.s3AccessKey, or s3.keys to false" .s3AccessKey | b64enc | quote }}
  s3-secret-key: {{ required "set secrets.s3SecretKey, or s3.keys to false" .s3SecretKey | b64enc | quote }}
  {{- else if or .s3AccessKey .s3SecretKey }}
  {{- fail "secrets.s3AccessKey and secrets.s3SecretKey would be ignored: they need s3.url, and s3.keys to be true" }}
  {{- end }}
{{- else if or .store .secretKey .adminToken .metricsToken .s3AccessKey .s3SecretKey }}
{{- fail "secrets.existing is set, so the other values under secrets would be ignored: put them in that Secret" }}
{{- end }}
{{- end }}
