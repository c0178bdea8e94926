fault: reset-required
title: A GPU needs a reset
severity: fatal
applies: node.gpu.vendor == 'nvidia'
parts: node.gpu.devices
when: part.recovery_action in ['reset', 'reboot'] && !('recovery_action' in part.unsupported)
part: 'GPU {{ has(part.index) ? string(part.index) : part.pci }}'
detail: >-
  {{ has(part.pci) ? "The GPU at " + part.pci : "It" }} needs a {{ part.recovery_action }}, says its driver.
fix: >-
  Drain the node and {{ part.recovery_action == 'reboot' ? 'reboot it' : 'reset the GPU' }}.
refutes: [reliability.xid-detection]
source: https://docs.nvidia.com/deploy/nvidia-smi/
example:
  node.gpu.vendor: nvidia
  node.gpu.devices: [{index: 3, recovery_action: none, unsupported: []}]
tests:
  - {name: a sound GPU, expect: healthy}
  - {name: a faulty GPU, expect: fault, set: {"node.gpu.devices[0].recovery_action": reset}, parts: [GPU 3]}
  - {name: a reboot, expect: fault, set: {"node.gpu.devices[0].recovery_action": reboot}}
  - {name: peers are being drained, expect: healthy, set: {"node.gpu.devices[0].recovery_action": other}}
  - {name: it has no such reading, expect: healthy, set: {node.gpu.devices: [{unsupported: [recovery_action]}]}}
  - {name: the reading failed, expect: unchecked, drop: ["node.gpu.devices[0].recovery_action"]}
  - {name: a job hides other GPUs, expect: unchecked, partial: [node.gpu.devices]}
  - {name: another vendor, expect: not_applicable, set: {node.gpu.vendor: amd}}
