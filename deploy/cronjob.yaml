# A nightly self-assessment. Apply rbac.yaml, rbac-pods.yaml and priority.yaml first, and set `image` to your build.
# Results are readable by their owner alone, so fetch them from a pod that also runs as user 65534.
---
apiVersion: v1
kind: ConfigMap
metadata: {name: clusteraudit, namespace: clusteraudit}
data:
  audit.yaml: |
    provider: Example Cloud
    sources:
      - {type: kubernetes, namespace: clusteraudit, probe: true}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: clusteraudit, namespace: clusteraudit}
spec:
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: 20Gi}}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: clusteraudit, namespace: clusteraudit}
spec:
  schedule: "17 2 * * *"
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      backoffLimit: 0
      activeDeadlineSeconds: 21600
      template:
        spec:
          serviceAccountName: clusteraudit
          priorityClassName: clusteraudit
          restartPolicy: Never
          securityContext:
            runAsNonRoot: true
            runAsUser: 65534
            fsGroup: 65534
            seccompProfile: {type: RuntimeDefault}
          containers:
            - name: clusteraudit
              image: clusteraudit
              args: [run, /audit/audit.yaml, -o, /results/$(POD_NAME)]
              env:
                - {name: POD_NAME, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
              resources:
                requests: {cpu: "1", memory: 2Gi}
              securityContext:
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities: {drop: [ALL]}
              volumeMounts:
                - {name: audit, mountPath: /audit}
                - {name: results, mountPath: /results}
                - {name: tmp, mountPath: /tmp}
          volumes:
            - {name: audit, configMap: {name: clusteraudit}}
            - {name: results, persistentVolumeClaim: {claimName: clusteraudit}}
            - {name: tmp, emptyDir: {}}
