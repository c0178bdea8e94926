fault: row-remap-failed
title: Row remapping failed
severity: fatal
applies: node.gpu.vendor == 'nvidia'
parts: node.gpu.devices
when: part.row_remap_failed
part: GPU {{ part.index }}
detail: The GPU at {{ part.pci }} could not replace a failing memory row.
fix: Drain the node and replace the GPU.
refutes: [reliability.ecc-monitoring]
source: https://docs.nvidia.com/deploy/a100-gpu-mem-error-mgmt/
example:
  node.gpu:
    vendor: nvidia
    devices: [{index: 0, pci: "0000:18:00.0", row_remap_failed: false}, {index: 1, pci: "0000:2a:00.0", row_remap_failed: false}]
tests:
  - {name: spare rows are left, expect: healthy}
  - {name: one GPU, expect: fault, set: {"node.gpu.devices[1].row_remap_failed": true}, parts: [GPU 1]}
  - {name: not read, expect: unchecked, drop: ["node.gpu.devices[1].row_remap_failed"]}
  - {name: an AMD node, expect: not_applicable, set: {node.gpu.vendor: amd}}
