fault: nvlink-fabric-limited
title: The NVLink fabric has limited capacity
severity: degraded
applies: node.gpu.vendor == 'nvidia'
parts: node.gpu.devices
when: part.fabric_health == 'limited' && !('fabric_health' in part.unsupported)
part: 'GPU {{ has(part.index) ? string(part.index) : part.pci }}'
detail: >-
  {{ has(part.pci) ? "The GPU at " + part.pci : "It" }} reports that its NVLink fabric runs below full bandwidth.
fix: Find the failed NVLink switch or cable, and repair it.
source: https://docs.nvidia.com/deploy/nvidia-smi/
example:
  node.gpu.vendor: nvidia
  node.gpu.devices: [{index: 3, fabric_health: healthy, unsupported: []}]
tests:
  - {name: a sound GPU, expect: healthy}
  - {name: a faulty GPU, expect: fault, set: {"node.gpu.devices[0].fabric_health": limited}, parts: [GPU 3]}
  - {name: it has no such reading, expect: healthy, set: {node.gpu.devices: [{unsupported: [fabric_health]}]}}
  - {name: the reading failed, expect: unchecked, drop: ["node.gpu.devices[0].fabric_health"]}
  - {name: a job hides other GPUs, expect: unchecked, partial: [node.gpu.devices]}
  - {name: another vendor, expect: not_applicable, set: {node.gpu.vendor: amd}}
