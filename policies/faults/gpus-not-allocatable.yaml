fault: gpus-not-allocatable
title: Kubernetes offers fewer GPUs than the node has
severity: degraded
applies: has(node.kubernetes) && has(node.kubernetes.allocatable_gpus)
when: |
  node.kubernetes.allocatable_slices == 0
  && (has(node.kubernetes.physical_gpus) && node.kubernetes.allocatable_gpus < node.kubernetes.physical_gpus
    || node.kubernetes.allocatable_gpus < node.gpu.count)
part: Kubernetes GPU resource
detail: >-
  Pods can ask for {{ node.kubernetes.allocatable_gpus }} of the node's {{ has(node.gpu.count) ? node.gpu.count :
  node.kubernetes.physical_gpus }} GPUs.
fix: Read the device plugin's log on the node. It withholds a GPU that it found unhealthy until it is restarted.
source: https://kubernetes.io/docs/concepts/extend-kubernetes/compute-storage-net/device-plugins/
optional: [node.kubernetes.physical_gpus]
example:
  node.kubernetes: {allocatable_gpus: 8, allocatable_slices: 0, physical_gpus: 8}
  node.gpu.count: 8
tests:
  - {name: all are offered, expect: healthy}
  - name: the plugin withholds one
    expect: fault
    set: {node.kubernetes.allocatable_gpus: 7}
    drop: [node.gpu.count]
    parts: [Kubernetes GPU resource]
  - name: the plugin never saw one
    expect: fault
    set: {node.kubernetes.allocatable_gpus: 7, node.kubernetes.physical_gpus: 7}
  - {name: MIG, expect: healthy, set: {node.kubernetes.allocatable_gpus: 0, node.kubernetes.allocatable_slices: 56}}
  - {name: the node was not read, expect: unchecked, drop: [node.gpu.count]}
  - {name: no Kubernetes, expect: not_applicable, drop: [node.kubernetes]}
