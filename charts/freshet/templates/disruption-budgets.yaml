{{- range $role := list "gateway" "query" }}
{{- with (get $.Values $role).disruptionBudget }}
{{- if .enabled }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "freshet.roleMetadata" (list $ $role) | nindent 2 }}
spec:
  maxUnavailable: {{ .maxUnavailable }}
  selector:
    matchLabels:
      {{- include "freshet.roleSelector" (list $ $role) | nindent 6 }}
{{- end }}
{{- end }}
{{- end }}
