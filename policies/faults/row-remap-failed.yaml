fault: row-remap-failed
title: Row remapping failed
severity: fatal
applies: node.gpu.vendor == 'nvidia'
parts: node.gpu.devices
when: part.row_remap_failed && !('row_remap_failed' in part.unsupported)
part: 'GPU {{ has(part.index) ? string(part.index) : part.pci }}'
detail: >-
  {{ has(part.pci) ? "The GPU at " + part.pci : "It" }} could not replace a failing memory row.
fix: Drain the node and replace the GPU.
refutes: [reliability.ecc-monitoring]
source: https://docs.nvidia.com/deploy/a100-gpu-mem-error-mgmt/
example:
  node.gpu.vendor: nvidia
  node.gpu.devices: [{index: 3, row_remap_failed: false, unsupported: []}]
tests:
  - {name: a sound GPU, expect: healthy}
  - {name: a faulty GPU, expect: fault, set: {"node.gpu.devices[0].row_remap_failed": true}, parts: [GPU 3]}
  - {name: it has no such reading, expect: healthy, set: {node.gpu.devices: [{unsupported: [row_remap_failed]}]}}
  - {name: the reading failed, expect: unchecked, drop: ["node.gpu.devices[0].row_remap_failed"]}
  - {name: a job hides other GPUs, expect: unchecked, partial: [node.gpu.devices]}
  - {name: another vendor, expect: not_applicable, set: {node.gpu.vendor: amd}}
