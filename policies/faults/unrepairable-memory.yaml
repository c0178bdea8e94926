fault: unrepairable-memory
title: GPU memory cannot be repaired
severity: fatal
applies: node.gpu.vendor == 'nvidia'
parts: node.gpu.devices
when: part.unrepairable_memory && !('unrepairable_memory' in part.unsupported)
part: 'GPU {{ has(part.index) ? string(part.index) : part.pci }}'
detail: >-
  {{ has(part.pci) ? "The GPU at " + part.pci : "It" }} has bad memory and no spare to replace it.
fix: Drain the node and replace the GPU.
refutes: [reliability.ecc-monitoring]
source: https://docs.nvidia.com/deploy/a100-gpu-mem-error-mgmt/
example:
  node.gpu.vendor: nvidia
  node.gpu.devices: [{index: 3, unrepairable_memory: false, unsupported: []}]
tests:
  - {name: a sound GPU, expect: healthy}
  - {name: a faulty GPU, expect: fault, set: {"node.gpu.devices[0].unrepairable_memory": true}, parts: [GPU 3]}
  - {name: it has no such reading, expect: healthy, set: {node.gpu.devices: [{unsupported: [unrepairable_memory]}]}}
  - {name: the reading failed, expect: unchecked, drop: ["node.gpu.devices[0].unrepairable_memory"]}
  - {name: a job hides other GPUs, expect: unchecked, partial: [node.gpu.devices]}
  - {name: another vendor, expect: not_applicable, set: {node.gpu.vendor: amd}}
