{{- /* Only what comes in is limited. Sources are made at run time, so the chart cannot know where connections go. */}}
{{- if .Values.networkPolicy.enabled }}
{{- range $role, $spec := include "freshet.roles" . | fromYaml }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "freshet.roleMetadata" (list $ $role) | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "freshet.roleSelector" (list $ $role) | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - ports:
        - port: {{ $spec.port }}
      {{- $clients := ternary $.Values.networkPolicy.clients list (eq $role "gateway") }}
      {{- if or $spec.callers $clients }}
      from:
        {{- range $spec.callers }}
        - podSelector:
            matchLabels:
              {{- include "freshet.roleSelector" (list $ .) | nindent 14 }}
        {{- end }}
        {{- with concat $clients $.Values.networkPolicy.scrapers }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
      {{- end }}
{{- end }}
{{- end }}
