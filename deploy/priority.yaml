# The audit's pods take this class where the default one could preempt. They then wait, and evict nobody.
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: clusteraudit}
value: 0
preemptionPolicy: Never
