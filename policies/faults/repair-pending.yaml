fault: repair-pending
title: A repair of the GPU is pending
severity: fatal
applies: node.gpu.vendor == 'nvidia'
parts: node.gpu.devices
when: part.repair_pending && !('repair_pending' in part.unsupported)
part: 'GPU {{ has(part.index) ? string(part.index) : part.pci }}'
detail: >-
  {{ has(part.pci) ? "The GPU at " + part.pci : "It" }} has a bad memory page, channel or TPC that stays in use
  until it is reset.
fix: Drain the node and reset the GPU.
refutes: [reliability.ecc-monitoring]
source: https://docs.nvidia.com/deploy/a100-gpu-mem-error-mgmt/
example:
  node.gpu.vendor: nvidia
  node.gpu.devices: [{index: 3, repair_pending: false, unsupported: []}]
tests:
  - {name: a sound GPU, expect: healthy}
  - {name: a faulty GPU, expect: fault, set: {"node.gpu.devices[0].repair_pending": true}, parts: [GPU 3]}
  - {name: it has no such reading, expect: healthy, set: {node.gpu.devices: [{unsupported: [repair_pending]}]}}
  - {name: the reading failed, expect: unchecked, drop: ["node.gpu.devices[0].repair_pending"]}
  - {name: a job hides other GPUs, expect: unchecked, partial: [node.gpu.devices]}
  - {name: another vendor, expect: not_applicable, set: {node.gpu.vendor: amd}}
